// A stash, a checkout or a merge conflict can take a repo's generated files from under a running session. So a copy
// of the last ones that worked lies in the git folder, where the launcher looks second.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type { Call } from '../engine/call.ts';
import type { Engine } from '../engine/engine.ts';
import type { Origin } from '../model/codec.ts';
import type { Policy } from '../model/policy.ts';
import { LAST_GOOD_FOLDER, LAUNCHER_SIGN, policyFile, scriptsFile } from '../model/runtime.ts';
import { checkoutAround, gitFolderOf } from '../support/checkouts.ts';
import { currentText } from '../support/edits.ts';
import { relativeTo, resolvePath } from '../support/paths.ts';
import { removeOlderThan, shortName } from '../support/state.ts';

/** Only a copy has this folder. It holds a file for each session that the original has served. */
const SESSIONS = '.sessions';
const KEEP_SESSION_DAYS = 7;

const NOTICE = "hookc's files in this repo are missing or broken, so its last good rules apply. Run: hookc doctor";

type Installed = Pick<Engine, 'folder'> & { policy: Pick<Policy, 'root' | 'rules'> };

/** Where a generated folder's copy goes. Undefined unless it is installed at the top of a checkout. */
export function copyFolderOf({ policy, folder }: Installed): string | undefined {
  const root = policy.root && resolvePath(folder, policy.root);
  const gitFolder = root && gitFolderOf(root);
  return gitFolder && `${gitFolder}/${LAST_GOOD_FOLDER}/${relativeTo(root, folder)}`;
}

export const isCopy = (folder: string): boolean => existsSync(`${folder}/${SESSIONS}`);

/** The files that are newer than their copies, as pairs of paths. */
function outdated(folder: string, copy: string): [from: string, to: string][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const [from, to] = [`${folder}/${entry.name}`, `${copy}/${entry.name}`];
    if (entry.isDirectory()) return outdated(from, to);
    const [original, copied] = [statSync(from), statSync(to, { throwIfNoEntry: false })];
    return !entry.isFile() || (copied?.size === original.size && copied.ctimeMs > original.ctimeMs) ? [] : [[from, to]];
  });
}

/** Brings the copy up to date. Throws when the scripts are broken, so that they are neither copied nor used. */
export function updateCopy({ policy, folder }: Installed, host: string, copy: string): void {
  const shipped = policy.rules.flatMap((rule) => (rule.folder?.startsWith('..') ? rule.folder : []));
  const files = [...new Set(['.', ...shipped])].flatMap((one) =>
    outdated(resolvePath(folder, one), resolvePath(copy, one)),
  );
  const scripts = `${folder}/${scriptsFile(host)}`;
  if (files.some(([from]) => from === scripts)) compileFunction(readFileSync(scripts, 'utf8'));
  try {
    mkdirSync(`${copy}/${SESSIONS}`, { recursive: true });
    for (const [from, to] of files) {
      mkdirSync(dirname(to), { recursive: true });
      copyFileSync(from, `${to}.${process.pid}`);
      renameSync(`${to}.${process.pid}`, to);
    }
  } catch {
    // A read-only git folder only means that there is no copy.
  }
}

/** False if the mark was there already, or cannot be made. */
function mark(copy: string, name: string): boolean {
  const file = `${copy}/${SESSIONS}/${shortName(name)}`;
  if (existsSync(file)) return false;
  removeOlderThan(dirname(file), KEEP_SESSION_DAYS);
  try {
    writeFileSync(file, '');
    return true;
  } catch {
    return false;
  }
}

/** A host that can change its session id while it runs is known by its process too. */
const sessionNames = ({ codec }: Engine, { sessionId }: Origin, { env }: Call): string[] => [
  `session-${sessionId}`,
  ...(codec.processVariable && env[codec.processVariable] ? [`process-${env[codec.processVariable]}`] : []),
];

export function rememberSession(engine: Engine, origin: Origin, call: Call, copy: string): void {
  for (const name of sessionNames(engine, origin, call)) mark(copy, name);
}

/** The engine of a copy, as it serves one call, with a notice for the user if that is due. */
export function standIn(engine: Engine, origin: Origin, call: Call): { engine: Engine; notice?: string } {
  const { policy, codec, folder } = engine;
  const start = resolvePath(call.cwd, call.env[codec.launchFolderVariable ?? ''] ?? '');
  const root = checkoutAround(start) ?? start;
  const original = `${root}/${relativeTo(resolvePath(folder, policy.root ?? '.'), folder)}`;
  const isGone = !existsSync(`${original}/${policyFile(codec.host)}`);
  const isRunning = sessionNames(engine, origin, call).some((name) =>
    existsSync(`${folder}/${SESSIONS}/${shortName(name)}`),
  );
  // After a teammate's uninstall, only this clone's personal handler is left to call.
  const isUninstalled = policy.config && !currentText(`${root}/${policy.config}`)?.includes(LAUNCHER_SIGN);
  if (isGone && isUninstalled && !isRunning) return { engine: { ...engine, policy: { ...policy, rules: [] } } };
  const isNews = !(isGone && isRunning) && mark(folder, `told-${origin.sessionId}`);
  return { engine: { ...engine, policy: { ...policy, root } }, notice: isNews ? NOTICE : undefined };
}
