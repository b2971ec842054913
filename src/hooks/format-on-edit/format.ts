import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { type CommandResult, context, defineScript, describeFailure, type ScriptContext, tellOnce } from 'hookc';
import { changedAmong } from './changed.ts';
import { detectFormatter, type Invocation } from './formatters.ts';
import { formatRust, hasRustfmt } from './rustfmt.ts';

interface Options {
  command: string[];
}

interface Batch {
  invocation: Invocation;
  files: string[];
}

/** The real paths of those that are files of the repo. Being absolute, none can be taken for an option. */
function ownFiles(paths: string[], root: string): string[] {
  const real = paths.filter((path) => existsSync(path) && statSync(path).isFile()).map((path) => realpathSync(path));
  const isForeign = (folder: string): boolean => folder === '.git' || folder === 'node_modules';
  return [...new Set(real)].filter(
    (path) => path.startsWith(root + sep) && !relative(root, path).split(sep).some(isForeign),
  );
}

function batchesFor(files: string[], root: string, command: string[]): Batch[] {
  const batches = new Map<string, Batch>();
  for (const file of files) {
    const invocation =
      command.length > 0 ? { name: command.join(' '), argv: command, cwd: root } : detectFormatter(file, root);
    if (!invocation) continue;
    const key = JSON.stringify(invocation);
    const batch = batches.get(key) ?? { invocation, files: [] };
    batch.files.push(file);
    batches.set(key, batch);
  }
  return [...batches.values()];
}

async function runBatch(
  { invocation, files }: Batch,
  run: ScriptContext['run'],
): Promise<(CommandResult | undefined)[]> {
  const { name, argv, cwd } = invocation;
  if (name === 'rustfmt') return Promise.all(files.map((file) => formatRust(invocation, file, run)));
  const words = argv.includes('{files}') ? argv : [...argv, '{files}'];
  return [
    await run(
      words.flatMap((word) => (word === '{files}' ? files : word)),
      { cwd },
    ),
  ];
}

const isInstalled = async (invocation: Invocation, run: ScriptContext['run']): Promise<boolean> =>
  !invocation.isMissing && (invocation.name !== 'rustfmt' || hasRustfmt(invocation, run));

export default defineScript<'after-tool', Options>('after-tool', async (event, script) => {
  const { subjects, options, run } = script;
  const root = realpathSync(event.root);
  const edited = subjects.flatMap(({ file }) => (file && !file.removed ? file.path : []));
  const named = ownFiles(edited, root);
  // A command such as `sed -i … *.js` names more files than it changes.
  const files = event.tool.kind === 'shell' ? await changedAmong(named, root, script) : named;
  const missing = new Set<string>();
  const changed: string[] = [];
  const notes: string[] = [];
  for (const batch of batchesFor(files, root, options.command)) {
    if (!(await isInstalled(batch.invocation, run))) {
      missing.add(batch.invocation.name);
      continue;
    }
    const before = batch.files.map((file) => readFileSync(file));
    for (const result of await runBatch(batch, run)) {
      if (result && result.code !== 0) notes.push(describeFailure(batch.invocation.name, result));
    }
    changed.push(...batch.files.filter((file, index) => !before[index]?.equals(readFileSync(file))));
  }
  // The agent's next edit would otherwise quote lines that are no longer there.
  const names = changed.map((file) => relative(root, file)).join(', ');
  if (names) notes.unshift(`Formatted ${names}. Read again before the next edit.`);
  return [
    notes.length > 0 ? context(`[format-on-edit] ${notes.join('\n\n')}`) : undefined,
    ...[...missing].map((name) =>
      tellOnce(script, name, `This repo uses ${name}, which is not installed, so its files are not being formatted.`),
    ),
  ];
});
