import { statSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fastGlob from 'fast-glob';
import { FOLDER_SETTINGS } from '../build/emit/runtime-files.ts';
import { Refusal } from '../model/diagnostic.ts';
import type { OutputFile } from '../model/output.ts';
import { policyFile, RUNTIME_FILE, START_FILES, scriptsFile } from '../model/runtime.ts';
import { readIfPresent, realLocation } from '../support/disk.ts';
import { parseObject } from '../support/json.ts';
import { jsonText } from '../support/json-layout.ts';
import { namesIn, ON_WINDOWS } from '../support/probe.ts';
import { withLf } from '../support/text.ts';
import type { Change } from './change.ts';
import { layoutFor } from './formatters.ts';
import { type InstallScope, isGeneratedPath, isMarker } from './scope.ts';
import { formatOneFiles } from './upgrade.ts';

/** How every .gitattributes that hookc has written begins. */
const SIGNATURE = '* text=auto eol=lf linguist-generated';

/** Git may have converted line ends, which breaks only a script, and a formatter may have been over a JSON file. */
function isCurrent(path: string, found: Buffer, file: OutputFile): boolean {
  if (file.executable && !ON_WINDOWS && (statSync(path).mode & 0o100) === 0) return false;
  const wanted = Buffer.from(file.content);
  if (found.equals(wanted)) return true;
  const value = file.path.endsWith('.json') && parseObject(String(found));
  if (value && isDeepStrictEqual(value, parseObject(String(wanted)))) return true;
  const isScript = file.executable || file.path.endsWith('.sh');
  if (wanted.includes(0) || (isScript && found.includes('\r\n'))) return false;
  return withLf(found) === withLf(wanted);
}

/** Through a linked folder, the runtime would miscount its way up to the root, and a deletion could land elsewhere. */
function refuseLinkedFolders({ root, isRepo, hosts }: InstallScope, paths: string[]): void {
  const realRoot = realLocation(root);
  for (const folder of new Set(paths.map(posix.dirname))) {
    const base = posix.dirname(
      hosts.find((host) => `${folder}/`.startsWith(`${host.folder}/`))?.folder ?? `${folder}/x`,
    );
    const realBase = realLocation(join(root, base));
    const steps = relative(realRoot, realBase).split(sep);
    const hasMoved = isRepo && (steps[0] === '..' || steps.length !== base.split('/').length);
    if (hasMoved || realLocation(join(root, folder)) !== join(realBase, posix.relative(base, folder))) {
      throw new Refusal(`${folder} leads elsewhere through a symbolic link; hookc needs a real folder there`);
    }
  }
}

/** Recognises hookc's files without the manifest. If that is lost, `expected` stands in for its list of shipped files. */
export function recogniseFiles(scope: InstallScope, expected: OutputFile[]): string[] {
  return scope.hosts.flatMap((host) => {
    const { name, folder, entryFile } = host;
    const place = join(scope.root, folder);
    const names = fastGlob.sync('**', { cwd: place, dot: true, followSymbolicLinks: false, suppressErrors: true });
    const own = [
      RUNTIME_FILE,
      policyFile(name),
      scriptsFile(name),
      ...Object.values(START_FILES),
      ...Object.keys(FOLDER_SETTINGS),
    ];
    const isRuntime = (file: string): boolean => own.includes(file) || formatOneFiles(name).test(file);
    const isSigned =
      names.includes('.gitattributes') && readIfPresent(join(place, '.gitattributes'))?.includes(SIGNATURE);
    const config =
      entryFile && readIfPresent(join(scope.root, entryFile))?.includes(`hooks/${posix.basename(folder)}`)
        ? [entryFile]
        : [];
    const markerFolder = posix.dirname(posix.dirname(folder));
    const markers = namesIn(join(scope.root, markerFolder)).map((file) => posix.join(markerFolder, file));
    const beside = [...config, ...markers.filter((path) => isMarker(host, path))];
    if (!isSigned && names.filter((file) => isRuntime(file) && !file.startsWith('.')).length < 2) return beside;
    const shipped = expected.map(({ path }) => path).filter((path) => path.startsWith(`${folder}/`));
    return [...names.filter(isRuntime).map((file) => `${folder}/${file}`), ...shipped, ...beside];
  });
}

/** Writes what differs and deletes what is no longer wanted. A file that hookc does not own is never touched. */
export function generatedChanges(scope: InstallScope, wanted: OutputFile[], owned: string[]): Change[] {
  const paths = new Set(wanted.map(({ path }) => path));
  const stray = [...paths].find((path) => !isGeneratedPath(scope, path));
  if (stray) throw new Refusal(`cannot install ${JSON.stringify(stray)}: its name would not work on every system`);
  refuseLinkedFolders(scope, [...paths, ...owned]);
  const isOwned = new Set(owned);
  const writes = wanted.flatMap((file): Change[] => {
    const path = join(scope.root, file.path);
    const before = readIfPresent(path);
    if (before && isCurrent(path, before, file)) return [];
    if (before && !isOwned.has(file.path) && !before.equals(Buffer.from(file.content))) {
      throw new Refusal(`${file.path} is in the way, and hookc did not write it; move or delete it`);
    }
    const after = file.json ? jsonText(file.json, layoutFor(scope.root, path)) : file.content;
    return [{ kind: 'generated', path, before, after, executable: file.executable }];
  });
  const deletions = [...isOwned].flatMap((file): Change[] => {
    const path = join(scope.root, file);
    const before = paths.has(file) ? undefined : readIfPresent(path);
    return before ? [{ kind: 'generated', path, before }] : [];
  });
  return [...writes, ...deletions];
}
