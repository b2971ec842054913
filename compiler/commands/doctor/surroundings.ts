// What keeps hookc's own hooks from working as installed, although their files and configs are sound.

import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { LOG_FILE } from '../../engine/log.ts';
import type { Site } from '../../hosts/kit/doctor.ts';
import { MANIFEST_FILE, manifestIn, ORIGINALS_FILE } from '../../install/manifest.ts';
import { repoScope } from '../../install/scope.ts';
import type { Diagnostic } from '../../model/diagnostic.ts';
import { MODES, type Mode } from '../../model/policy.ts';
import { ignoredAmong } from '../../support/git.ts';
import { readState } from '../../support/parse-json.ts';
import { foldersUpTo, shownPath } from '../../support/paths.ts';
import { isFile, isFolder } from '../../support/probe.ts';
import { aboutFile } from '../../support/source.ts';
import { repoStateFolder, stateFolderIn } from '../../support/state.ts';
import { firstFew } from '../../support/text.ts';
import type { Launcher } from './generated.ts';

const NAMED_FILES = 3;
const STRENGTH: Record<Mode, number> = { observe: 0, warn: 1, block: 2 };

function canWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function unwritableState(root: string): Diagnostic[] {
  const log = join(repoStateFolder(root, stateFolderIn(process.env)), LOG_FILE);
  const nearest = foldersUpTo(log).find((path) => existsSync(path)) ?? log;
  if (canWrite(nearest) && isFolder(nearest) === (nearest !== log)) return [];
  return [
    aboutFile(nearest, {
      code: 'unwritable-state',
      message: `hookc cannot write ${shownPath(log)}, so nothing is logged and hooks keep no state`,
      fix: 'let your user write there, or point XDG_STATE_HOME at a folder that it can',
    }),
  ];
}

function modeOverrides(launchers: Launcher[]): Diagnostic[] {
  const rules = launchers.flatMap((launcher) => launcher.rules);
  const pairs = (process.env.HOOKC_MODE ?? '').split(',').filter((pair) => pair.trim());
  return pairs.flatMap((pair) => {
    const [hook, word] = pair.split('=').map((part) => part.trim());
    const mode = MODES.find((one) => one === word);
    const finding = (code: string, message: string, fix: string): Diagnostic => ({
      ...aboutFile('HOOKC_MODE', { severity: 'warning', code, message, fix }),
      file: 'HOOKC_MODE',
    });
    if (!hook || !mode)
      return finding('invalid-mode', `"${pair}" has no effect`, `write HOOK=MODE, with one of ${MODES.join(', ')}`);
    return rules.some((rule) => rule.hook === hook && STRENGTH[mode] < STRENGTH[rule.mode])
      ? finding('mode-override', `this puts ${hook} in mode ${mode}, so it blocks nothing`, 'unset the variable')
      : [];
  });
}

function ignoredOutput(root: string): Diagnostic[] {
  const path = join(root, MANIFEST_FILE);
  if (!isFile(path)) return [];
  const { files, configs } = manifestIn({ path, sides: [readState(path)] }, repoScope(root));
  const written = [...Object.keys(configs), ...files, MANIFEST_FILE, ORIGINALS_FILE];
  const ignored = ignoredAmong(
    root,
    written.filter((file) => isFile(join(root, file))),
  );
  if (ignored.length === 0) return [];
  return [
    aboutFile(path, {
      severity: 'warning',
      code: 'ignored-output',
      message: `git ignores ${firstFew(ignored, NAMED_FILES)}, so other clones and worktrees lack these hooks`,
      fix: 'find the rule with `git check-ignore -v`, make an exception, and commit the files',
    }),
  ];
}

export const surroundingFindings = ({ root }: Site, launchers: Launcher[]): Diagnostic[] =>
  launchers.length > 0 ? [...unwritableState(root), ...modeOverrides(launchers), ...ignoredOutput(root)] : [];
