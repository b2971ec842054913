import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../../model/diagnostic.ts';
import type { OutputFile } from '../../model/output.ts';
import { diskRefusal, readIfPresent, realLocation } from '../../support/disk.ts';
import { textsOf } from '../../support/json.ts';
import { jsonText } from '../../support/json-layout.ts';
import { withLock } from '../../support/lock.ts';
import { foldersAbove, shownPath } from '../../support/paths.ts';
import { readRecord, refuseNewer, VERSIONED } from '../../support/record.ts';

/** Lists what `build` wrote. Nothing else in the folder is ever replaced or deleted. */
const LEDGER = '.hookc-build';
const STAGE = '.hookc-stage';

function readLedger(out: string): string[] {
  const { path, text = '', sides } = readRecord(join(out, LEDGER));
  for (const { hookc } of sides) refuseNewer(shownPath(path), hookc, 'first delete that output');
  // hookc 0.1.0 wrote one path a line.
  const paths = sides.length > 0 ? sides.flatMap(({ files }) => textsOf(files)) : text.split(/\r?\n/);
  return paths.filter((one) => one.split(/[/\\]/).every((step) => step && step !== '..'));
}

/** The files that must be written. Refuses before anything has changed. */
function changedFiles(out: string, files: OutputFile[], owned: Set<string>): OutputFile[] {
  const realOut = realLocation(out);
  const linked = foldersAbove([...files.map(({ path }) => path), ...owned]).find(
    (folder) => existsSync(join(out, folder)) && realLocation(join(out, folder)) !== join(realOut, folder),
  );
  if (linked) throw new Refusal(`${shownPath(join(out, linked))} is a symbolic link; hookc needs a real folder there`);
  return files.filter(({ path, content }) => {
    const found = existsSync(join(out, dirname(path))) ? readIfPresent(join(out, path)) : undefined;
    const isCurrent = found?.equals(typeof content === 'string' ? Buffer.from(content) : content);
    if (found && !isCurrent && !owned.has(path)) {
      throw new Refusal(
        `${shownPath(join(out, path))} is in the way, and hookc did not write it; move it, or choose another folder with --out`,
      );
    }
    return !isCurrent;
  });
}

function replaceOutput(out: string, files: OutputFile[]): void {
  const owned = new Set(readLedger(out));
  const wanted = new Set(files.map(({ path }) => path));
  const changed = changedFiles(out, files, owned);
  const stale = [...owned].filter((path) => !wanted.has(path));
  const staged = (name: string | number): string => join(out, STAGE, String(name));
  const ledgerOf = (paths: string[]): string => jsonText({ ...VERSIONED, files: paths.sort() });
  rmSync(staged(''), { recursive: true, force: true });
  try {
    // All that can fill the disk happens here, before the first file of the previous output is touched.
    mkdirSync(staged(''));
    for (const [index, { content, executable }] of changed.entries())
      writeFileSync(staged(index), content, { mode: executable ? 0o777 : 0o666 });
    writeFileSync(staged('during'), ledgerOf([...wanted, ...stale]));
    writeFileSync(staged('after'), ledgerOf([...wanted]));
    for (const folder of new Set(changed.map(({ path }) => dirname(path))))
      mkdirSync(join(out, folder), { recursive: true });

    renameSync(staged('during'), join(out, LEDGER));
    for (const [index, { path }] of changed.entries()) renameSync(staged(index), join(out, path));
    for (const path of stale) rmSync(join(out, path), { force: true });
    for (const folder of foldersAbove(stale).sort().reverse()) {
      if (existsSync(join(out, folder)) && readdirSync(join(out, folder)).length === 0) rmdirSync(join(out, folder));
    }
    renameSync(staged('after'), join(out, LEDGER));
  } finally {
    rmSync(staged(''), { recursive: true, force: true });
  }
}

/** Makes `out` hold exactly these files, beside any that are not hookc's. */
export async function writeOutput(out: string, files: OutputFile[]): Promise<void> {
  try {
    mkdirSync(out, { recursive: true });
    await withLock(out, () => replaceOutput(out, files));
  } catch (error) {
    throw diskRefusal(`write ${shownPath(out)}`, error);
  }
}
