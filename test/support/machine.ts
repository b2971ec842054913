// What the tests may know of the machine: a fixed list of programs, and none of the user's variables or files.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../compiler/support/probe.ts';

/** A formatter, a notifier or a host on the user's PATH would change what hooks and commands do. */
const PROGRAMS = `
  awk basename bash cat chmod cmp cp cut dash date dd diff dirname echo env expr false find git grep head id kill ln ls
  mkdir mkfifo mktemp mv npm od printenv printf ps pwd pwsh readlink rm rmdir sed seq sh sleep sort tail tee test touch tr
  true uname wc which xargs yes zsh`;

/** The switches of the tests themselves, and of vitest. */
const KEPT = /^(?:HOOKC_TEST_\w+|SEED|SAMPLES|PROPERTY_RUNS|VITEST\w*|NODE_ENV|TMPDIR|NO_COLOR)$/;

/** A version manager's `python3` would look for its installations in the scratch home. */
const python = () => execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();

/** A script may look for its files beside the name that it was started by. */
function link(program, path) {
  if (!/(?:pwsh|npm)$/.test(path)) return symlinkSync(program, path);
  writeFileSync(path, `#!/bin/sh\nexec '${program}' "$@"\n`, { mode: 0o755 });
}

export function linkPrograms(folder) {
  mkdirSync(join(folder, 'bin'));
  const found = PROGRAMS.match(/\S+/g).map((name) => [name, findProgram(name)]);
  for (const [name, path] of [...found, ['node', process.execPath], ['python3', python()]])
    if (path) link(path, join(folder, 'bin', name));
}

/** Replaces this process's environment. `folder` has been given to `linkPrograms`. */
export function leaveMachine(folder) {
  for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
  const home = join(folder, 'home');
  mkdirSync(home, { recursive: true });
  Object.assign(process.env, { PATH: join(folder, 'bin'), HOME: home, TZ: 'UTC', GIT_CONFIG_NOSYSTEM: '1' });
}
