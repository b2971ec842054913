import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { analyseShell } from '../../compiler/engine/shell/index.ts';
import { scratchFolder } from '../support/scratch.ts';

// Every command in these tests is text for the analyser. None is ever executed.

/** The analyser looks at the disk, so `/repo` and `/home/user` stand for folders under one that no machine has. */
const ABSENT = '/hookc-absent';
const PLACE = { cwd: `${ABSENT}/repo`, root: `${ABSENT}/repo`, home: `${ABSENT}/home/user` };
const shown = (text) => text.replaceAll(ABSENT, '');

export const analyse = (command, dialect = 'bash', place = PLACE) => analyseShell(command, dialect, place);

/** Each command as one line. */
export const linesOf = (...args) =>
  analyse(...args).commands.map(({ program, argv }) => shown([program, ...argv].join(' ')));

/** Each access as `r`, `w` or `x` for removed, `+` if recursive, and the path. */
export const filesOf = (...args) =>
  analyse(...args)
    .commands.flatMap(({ files }) => files)
    .map(
      ({ access, removed, recursive, path }) => `${removed ? 'x' : access[0]}${recursive ? '+' : ''} ${shown(path)}`,
    );

export function folderWith(files) {
  const folder = scratchFolder();
  for (const file of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), '');
  }
  return folder;
}
