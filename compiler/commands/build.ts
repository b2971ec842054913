import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { compileOrRefuse } from '../build/compile.ts';
import { emitDist } from '../build/emit/dist.ts';
import { applyChanges } from '../install/apply.ts';
import { type Change, type ChangeSet, textChange } from '../install/change.ts';
import { withLock } from '../install/lock.ts';
import { Refusal } from '../model/diagnostic.ts';
import type { OutputFile } from '../model/output.ts';
import { diskRefusal, readIfPresent, realLocation } from '../support/disk.ts';
import { stringsIn } from '../support/json.ts';
import { jsonText } from '../support/json-layout.ts';
import { foldersAbove, shownPath } from '../support/paths.ts';
import { type RecordFile, readRecord, refuseNewer, VERSIONED } from '../support/record.ts';
import { inert, paint, printDiagnostics, printJson } from '../support/terminal.ts';
import { counted } from '../support/text.ts';
import { openProject } from './project.ts';

const DEFAULT_MARKETPLACE = 'hookc';
/** Lists what `build` wrote. Nothing else in the folder is ever replaced or deleted. */
const LEDGER = '.hookc-build';

function listedIn({ path, text = '', sides }: RecordFile): string[] {
  for (const { hookc } of sides) refuseNewer(shownPath(path), hookc, 'first delete that output');
  // hookc 0.1.0 wrote one path a line.
  const paths = sides.length > 0 ? sides.flatMap(({ files }) => stringsIn(files)) : text.split(/\r?\n/);
  return paths.filter((one) => one.split(/[/\\]/).every((step) => step && step !== '..'));
}

/** What makes `out` hold exactly these files, beside any that are not hookc's. */
function planOutput(out: string, files: OutputFile[]): ChangeSet {
  const ledger = readRecord(join(out, LEDGER));
  const [owned, wanted] = [listedIn(ledger), files.map(({ path }) => path)];
  const stale = owned.filter((path) => !wanted.includes(path));
  const isLink = (folder: string): boolean => realLocation(join(out, folder)) !== join(realLocation(out), folder);
  const linked = foldersAbove([...wanted, ...stale]).find(isLink);
  if (linked) throw new Refusal(`${shownPath(join(out, linked))} is a symbolic link; hookc needs a real folder there`);
  const writes = files.flatMap(({ path: name, content: after, executable }): Change[] => {
    const path = join(out, name);
    const before = readIfPresent(path);
    if (before?.equals(Buffer.from(after))) return [];
    if (!before || owned.includes(name)) return [{ kind: 'generated', path, before, after, executable }];
    throw new Refusal(
      `${shownPath(path)} is in the way, and hookc did not write it; move it, or choose another folder with --out`,
    );
  });
  const deletions = stale.map((path): Change => ({ kind: 'generated', path: join(out, path) }));
  const listing = (paths: string[]): Change[] =>
    textChange('record', ledger.path, ledger.text, jsonText({ ...VERSIONED, files: paths.toSorted() }));
  return {
    interim: listing([...wanted, ...stale]),
    changes: [...writes, ...deletions.filter(({ path }) => existsSync(path)), ...listing(wanted)],
    folders: foldersAbove(stale).map((folder) => join(out, folder)),
  };
}

async function build(names: string[], options: { out?: string; json?: boolean }): Promise<void> {
  const project = openProject(names);
  const { targets, diagnostics } = await compileOrRefuse(project);
  const out = options.out ? resolve(options.out) : join(project.root, 'dist');
  const files = emitDist(targets, project.spec.marketplace ?? DEFAULT_MARKETPLACE);
  try {
    mkdirSync(out, { recursive: true });
  } catch (error) {
    throw diskRefusal(`write ${shownPath(out)}`, error);
  }
  await withLock(out, () => applyChanges(out, planOutput(out, files)));
  if (options.json)
    return printJson({ ok: true, out: shownPath(out), files: files.map(({ path }) => path), diagnostics });
  printDiagnostics(diagnostics);
  console.log(paint('green', `Built ${counted(project.hooks.length, 'hook')} into ${inert(shownPath(out))}`));
}

export function define(command: Command): void {
  command
    .argument('[name...]', 'hooks by name or folder (default: all that are on)')
    .option('--out <folder>', 'where to write (default: dist)')
    .option('--json', 'print the result as JSON')
    .action(build);
}
