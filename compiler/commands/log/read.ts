import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { LOG_FILE, type LogRecord } from '../../engine/log.ts';
import { RUNTIME_NAMES } from '../../model/output.ts';
import { checkoutAround, commonFolderOf, linkedWorktrees } from '../../support/checkouts.ts';
import { parseObject } from '../../support/json.ts';
import { relativeTo, resolvePath } from '../../support/paths.ts';
import { CANNOT_START_PREFIX, repoStateFolder, stateFolderIn } from '../../support/state.ts';

const TEXT_FIELDS = 'time host session event hook rule mode decision applied text subject'.split(' ');

interface Log {
  /** Where new records go. */
  file: string;
  /** The oldest first. */
  records: LogRecord[];
  /** How many lines were not records. */
  damaged: number;
}

/** The last time that a launcher could not start the runtime on one of a host's events. */
export interface StartFailure {
  time: string;
  host: string;
  /** The host's own name for the event. */
  event: string;
  /** The runtime's folder. */
  folder: string;
}

function recordIn(line: string): LogRecord | undefined {
  const record = parseObject(line) ?? {};
  const isWhole = TEXT_FIELDS.every((key) => typeof record[key] === 'string');
  return isWhole && Date.parse(record.time as string) ? (record as unknown as LogRecord) : undefined;
}

/** A host may name a repo by a path with a symbolic link in it, or by its real one. Each worktree has a log too. */
function spellingsOf(root: string): string[] {
  const real = realpathSync(root);
  const typed = [root];
  for (let folder = resolvePath('/', process.env.PWD ?? '/'); folder.length > 3; folder = resolvePath(folder, '..')) {
    if (existsSync(folder) && realpathSync(folder) === real) typed.push(folder);
  }
  const top = checkoutAround(real) ?? real;
  const common = commonFolderOf(top) ?? '';
  const main = basename(common) === '.git' ? [dirname(common)] : [];
  const linked = common ? linkedWorktrees(common).map((worktree) => worktree.top) : [];
  const inWorktrees = [...main, ...linked].map((other) => join(other, relative(top, real)));
  return [...new Set([...typed, real, ...inWorktrees].map((path) => resolvePath('/', path)))];
}

const byTime = (a: { time: string }, b: { time: string }): number => Date.parse(a.time) - Date.parse(b.time);

/** A repo's decision log, with the file that it was last rotated to. */
export function readLog(root: string, state: string = stateFolderIn(process.env)): Log {
  const files = spellingsOf(root).map((path) => `${repoStateFolder(path, state)}/${LOG_FILE}`);
  const lines = files
    .flatMap((file) => [`${file}.1`, file])
    .filter((file) => existsSync(file))
    .flatMap((file) => readFileSync(file, 'utf8').split('\n'))
    .filter((line) => line.trim());
  const records = lines.flatMap((line) => recordIn(line) ?? []).sort(byTime);
  return { file: files[0] ?? '', records, damaged: lines.length - records.length };
}

/** The start failures of this repo's hooks, of plugins and of user hooks, the oldest first. */
export function readStartFailures(root: string, state: string = stateFolderIn(process.env)): StartFailure[] {
  const roots = spellingsOf(root);
  const marks = existsSync(state) ? readdirSync(state).filter((name) => name.startsWith(CANNOT_START_PREFIX)) : [];
  return marks
    .map((name): StartFailure => {
      const [host = '', event = ''] = name.slice(CANNOT_START_PREFIX.length).split('.');
      const folder = resolvePath('/', readFileSync(`${state}/${name}`, 'utf8').trim());
      return { time: statSync(`${state}/${name}`).mtime.toISOString(), host, event, folder };
    })
    .filter(
      ({ folder }) => !folder.endsWith(`/hooks/${RUNTIME_NAMES.repo}`) || roots.some((one) => relativeTo(one, folder)),
    )
    .sort(byTime);
}
