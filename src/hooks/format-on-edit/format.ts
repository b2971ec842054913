import { createHash } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { relative } from 'node:path';
import {
  type CommandResult,
  checkoutsOf,
  context,
  defineScript,
  describeFailure,
  folderAround,
  Git,
  type ScriptContext,
  tellOnce,
} from 'hookc';
import { changedAmong, type EditedFile, hasOpenConflict, locate } from './edited.ts';
import { detectFormatter, type Invocation } from './formatters.ts';
import { Programs } from './programs.ts';
import { formatRust, hasRustfmt } from './rustfmt.ts';

type Context = ScriptContext<{ command: string[] }>;

interface Batch {
  invocation: Invocation;
  files: string[];
}

/** Why a file stays as it is, in words for the user. */
interface Obstacle {
  topic: string;
  text: string;
}

/** Corepack would otherwise download the package manager. */
const OFFLINE = { COREPACK_ENABLE_NETWORK: '0' };

const notInstalled = (name: string): Obstacle => ({
  topic: name,
  text: `This repo uses ${name}, which is not installed, so its files are not being formatted.`,
});

const notTrusted = (repo: string): Obstacle => ({
  topic: createHash('sha256').update(repo).digest('hex'),
  text: `${repo} is a repository of its own, and formatting its files would run its code. If you trust it, run there: git config hookc.trusted true`,
});

async function planFor(
  file: EditedFile,
  programs: Programs,
  script: Context,
): Promise<Invocation | Obstacle | undefined> {
  const { path, repo, checkout } = file;
  const { command } = script.options;
  const choice = command.length > 0 ? undefined : detectFormatter(path, repo);
  if ((!choice && command.length === 0) || (await hasOpenConflict(file, script))) return undefined;
  if (repo !== checkout && !(await (await Git.open(repo, script)).isTrusted())) return notTrusted(repo);
  if (!choice) return { name: command.join(' '), argv: command, cwd: checkout };
  const { name, args, cwd } = choice;
  const program = await programs.find(choice, file);
  return program ? { name, argv: [...program.argv, ...args], cwd: program.cwd ?? cwd } : notInstalled(name);
}

async function runBatch({ invocation, files }: Batch, run: Context['run']): Promise<(CommandResult | undefined)[]> {
  const { name, argv, cwd } = invocation;
  if (name === 'rustfmt') return Promise.all(files.map((file) => formatRust(invocation, file, run)));
  const words = argv.includes('{files}') ? argv : [...argv, '{files}'];
  const filled = words.flatMap((word) => (word === '{files}' ? files : word));
  return [await run(filled, { cwd, env: OFFLINE })];
}

export default defineScript<'after-tool', Context['options']>('after-tool', async (event, script) => {
  const { subjects, run } = script;
  const checkouts = checkoutsOf(event.root);
  const edited = subjects.flatMap(({ file }) => (file && !file.removed ? file.path : []));
  const named = locate(edited, checkouts);
  // A command such as `sed -i … *.js` names more files than it changes.
  const files = event.tool.kind === 'shell' ? await changedAmong(named, script) : named;

  const programs = new Programs(checkouts, run);
  const batches = new Map<string, Batch>();
  const obstacles: Obstacle[] = [];
  for (const file of files) {
    const plan = await planFor(file, programs, script);
    if (plan && 'topic' in plan) obstacles.push(plan);
    else if (plan) {
      const key = JSON.stringify(plan);
      batches.set(key, { invocation: plan, files: [...(batches.get(key)?.files ?? []), file.path] });
    }
  }

  const changed: string[] = [];
  const notes: string[] = [];
  for (const batch of batches.values()) {
    const { name } = batch.invocation;
    if (name === 'rustfmt' && !(await hasRustfmt(batch.invocation, run))) {
      obstacles.push(notInstalled(name));
      continue;
    }
    const before = batch.files.map((file) => readFileSync(file));
    for (const result of await runBatch(batch, run)) {
      if (result && result.code !== 0) notes.push(describeFailure(name, result));
    }
    changed.push(...batch.files.filter((file, index) => !before[index]?.equals(readFileSync(file))));
  }

  // The agent's next edit would otherwise quote lines that are no longer there.
  const root = realpathSync(event.root);
  const names = changed.map((file) => (folderAround(file, [root]) ? relative(root, file) : file)).join(', ');
  if (names) notes.unshift(`Formatted ${names}. Read again before the next edit.`);
  return [
    notes.length > 0 ? context(`[format-on-edit] ${notes.join('\n\n')}`) : undefined,
    ...obstacles.map(({ topic, text }) => tellOnce(script, topic, text)),
  ];
});
