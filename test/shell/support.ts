import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { analyseShell } from '../../compiler/engine/shell/index.ts';
import { scratchFolder } from '../support/scratch.ts';

// Every command in these tests is text for the analyser. None is ever executed.
export const PLACE = { cwd: '/repo', root: '/repo', home: '/home/user' };

export const analyse = (command, dialect = 'bash', place = PLACE) => analyseShell(command, dialect, place);

/** Each command as one line. */
export const linesOf = (...args) => analyse(...args).commands.map(({ program, argv }) => [program, ...argv].join(' '));

/** Each access as `r`, `w` or `x` for removed, `+` if recursive, and the path. */
export const filesOf = (...args) =>
  analyse(...args)
    .commands.flatMap(({ files }) => files)
    .map(({ access, removed, recursive, path }) => `${removed ? 'x' : access[0]}${recursive ? '+' : ''} ${path}`);

export function folderWith(files) {
  const folder = scratchFolder();
  for (const file of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), '');
  }
  return folder;
}
