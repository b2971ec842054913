import { mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import type { SamplePaths, Setting } from '../hosts/kit/situation.ts';
import type { OutputFile } from '../model/output.ts';
import { resolvePath } from '../support/paths.ts';
import { ON_WINDOWS } from '../support/probe.ts';
import { writeFiles } from '../support/scratch.ts';

/** What programs need in order to start. Any other variable could carry a credential or a webhook's address. */
const PASSED_ON = ['PATHEXT', 'SystemRoot', 'ComSpec', 'LANG'];

/** A git repository with no commit, in which hookc's own files do not count as changes. */
export const emptyRepository = (installed: OutputFile[]): OutputFile[] => [
  { path: '.git/HEAD', content: 'ref: refs/heads/main\n' },
  { path: '.git/objects/.keep', content: '' },
  { path: '.git/refs/.keep', content: '' },
  { path: '.git/info/exclude', content: installed.map(({ path }) => `/${path}\n`).join('') },
];

const standIns = (programs: Setting['programs'] = {}): OutputFile[] =>
  Object.entries(programs).flatMap(([name, { exit = 0, output = '' }]) => [
    { path: `${name}.output`, content: output },
    ON_WINDOWS
      ? { path: `${name}.cmd`, content: `@type "%~dpn0.output"\r\n@exit /b ${exit}\r\n` }
      : { path: name, content: `#!/bin/sh\ncommand -p cat "$0.output"\nexit ${exit}\n`, executable: true },
  ]);

/** A repo, a home and a state folder that belong to one firing. */
export interface Stage extends SamplePaths {
  state: string;
  env: Record<string, string | undefined>;
}

export function makeStage(scratch: string, installed: OutputFile[], { files = {}, programs, env }: Setting): Stage {
  const base = resolvePath('/', mkdtempSync(`${scratch}/`));
  const [root, home, bin, temporary] = [`${base}/repo`, `${base}/home`, `${base}/bin`, `${base}/tmp`];
  const state = `${base}/state/hookc`;
  for (const folder of [home, bin, temporary, state]) mkdirSync(folder, { recursive: true });
  // A version manager's `node` would look for its installations in the scratch home.
  if (!ON_WINDOWS) symlinkSync(process.execPath, `${bin}/node`);
  const given = Object.entries(files).map(([path, content]) => ({
    path: path.replaceAll('\\', '/'),
    content,
    executable: content.startsWith('#!'),
  }));
  writeFiles(root, [...emptyRepository(installed), ...given, ...installed]);
  writeFiles(bin, standIns(programs));
  return {
    root,
    home,
    state,
    env: {
      ...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])),
      ...{ HOME: home, USERPROFILE: home, TMPDIR: temporary, TEMP: temporary, TMP: temporary },
      GIT_CONFIG_NOSYSTEM: '1',
      ...env,
      PATH: [bin, env?.PATH ?? process.env.PATH].join(delimiter),
      XDG_STATE_HOME: dirname(state),
      HOOKC_LOG: 'all',
      HOOKC_BACKGROUND: 'wait',
    },
  };
}
