import { context, defineScript, Git, redactCredentials, tell } from 'hookc';
import { describeOperation, describeWorktrees } from './checkout.ts';
import { readChosen } from './files.ts';

interface Options {
  commits: number;
  changes: number;
  files: string[];
}

/** Hosts cut context near 10,000 bytes, and other hooks need some of that. */
const MAX_BYTES = 8000;
const MAX_LINE_BYTES = 200;
const UNMERGED = /^(?:U.|.U|AA|DD) /;
const CUT = ' [cut]';
const OWNED_BY_ANOTHER =
  'The agent was told nothing from git, which refuses this repo because another user owns it. If you trust it, run `git status` there for the safe.directory setting to add.';

function clip(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const kept = Buffer.from(text).subarray(0, Math.max(0, maxBytes - CUT.length));
  // As a stream, the decoder holds back a character that was cut in half.
  return new TextDecoder().decode(kept, { stream: true }) + CUT;
}

/** Short sections stay whole, and the long ones share what is left evenly. */
function fit(sections: string[]): string {
  const sizes = sections.map((section) => Buffer.byteLength(section)).sort((a, b) => a - b);
  let room = MAX_BYTES - 2 * sections.length;
  let left = sizes.length;
  for (const size of sizes) {
    if (size > room / left) break;
    room -= size;
    left--;
  }
  const share = left > 0 ? Math.floor(room / left) : MAX_BYTES;
  return clip(sections.map((section) => clip(section, share)).join('\n\n'), MAX_BYTES);
}

const linesOf = (output: string): string[] =>
  redactCredentials(output)
    .split('\n')
    .map((line) => clip(line.replace(/\p{Cc}/gu, ' '), MAX_LINE_BYTES));

function changesSection(status: string, limit: number): string {
  if (!status) return 'No uncommitted changes.';
  const all = linesOf(status);
  // Conflicts come first, so that the limit does not hide them.
  const lines = [...all.filter((line) => UNMERGED.test(line)), ...all.filter((line) => !UNMERGED.test(line))];
  const rest = lines.length > limit ? [`and ${lines.length - limit} more`] : [];
  return ['Uncommitted changes:', ...lines.slice(0, limit), ...rest].join('\n');
}

async function gitSections(git: Git, root: string, options: Options): Promise<string[]> {
  const [branch, head, status, log, operation] = await Promise.all([
    git.read('branch', '--show-current'),
    git.read('rev-parse', '--short', '--verify', 'HEAD'),
    // Looking inside a submodule would use its config.
    git.read('status', '--porcelain', '--ignore-submodules=dirty'),
    git.read('log', `--max-count=${Math.max(0, Math.floor(options.commits))}`, '--format=%h %s'),
    describeOperation(git),
  ]);
  if (branch === undefined) return [];
  return [
    `Git branch: ${branch || `none (HEAD is detached at ${head})`}${head ? '' : ' (no commits yet)'}`,
    operation,
    linesOf(describeWorktrees(root)).join('\n'),
    status === undefined ? '' : changesSection(status, options.changes),
    log ? ['Recent commits:', ...linesOf(log)].join('\n') : '',
  ].filter(Boolean);
}

export default defineScript<'session-start', Options>('session-start', async ({ root }, { options, run, hook }) => {
  const git = await Git.open(root, { run, hook });
  const chosen = await readChosen(options.files, root, git, 2 * MAX_BYTES);
  const refused = chosen.filter(({ text }) => text === undefined).map(({ name }) => name);
  const sections = [
    ...(await gitSections(git, root, options)),
    ...chosen.flatMap(({ name, text }) => (text ? `Contents of ${name}:\n${redactCredentials(text)}` : [])),
  ];
  return [
    sections.length > 0 ? context(fit(sections)) : undefined,
    refused.length > 0 ? tell(`Left out ${refused.join(', ')}: only the repo's own files are included.`) : undefined,
    // The setting's name is the same in every language.
    git.complaint.includes('safe.directory') ? tell(OWNED_BY_ANOTHER) : undefined,
  ];
});
