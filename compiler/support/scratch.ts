import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, hostname, tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { Refusal } from '../model/diagnostic.ts';
import type { OutputFile } from '../model/output.ts';
import { isDerived, relativeTo, resolvePath } from './paths.ts';
import { attempt } from './probe.ts';
import { isAlive } from './programs.ts';

const liveFolders = new Set<string>();

export function removeScratch(): void {
  for (const folder of liveFolders) remove(folder);
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  liveFolders.delete(folder);
}

export function writeFiles(folder: string, files: OutputFile[]): void {
  for (const { path, content, executable } of files) {
    try {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content, { mode: executable ? 0o755 : 0o644 });
    } catch (error) {
      throw new Refusal(`cannot put ${path} in the scratch repo (${(error as NodeJS.ErrnoException).code})`);
    }
  }
}

const realPathOf = (folder: string): string => resolvePath('/', realpathSync(folder));

/** The name says which process on which machine owns the folder, so that a later run can remove what a killed one left. */
function makeIn(parent: string): string {
  const prefix = `hookc-${createHash('sha256').update(hostname()).digest('hex').slice(0, 6)}_`;
  const folder = realPathOf(mkdtempSync(join(parent, `${prefix}${process.pid}_`)));
  liveFolders.add(folder);
  for (const name of attempt(() => readdirSync(parent)) ?? []) {
    const pid = new RegExp(`^${prefix}(\\d+)_\\w{6}$`).exec(name)?.[1];
    if (pid && !isAlive(Number(pid))) attempt(() => remove(join(parent, name)));
  }
  return folder;
}

/** An empty folder in the system's temporary one, by its real path. It stays until `removeScratch`. */
export const makeTemporary = (): string => makeIn(tmpdir());

/** Like `makeTemporary`, but where real repos are: rules treat paths in temporary, cache and build folders differently. */
export function makeScratch(): string {
  const temporary = attempt(() => realPathOf(tmpdir()));
  const isOrdinary = (folder: string): boolean =>
    !isDerived(folder) && !(temporary && relativeTo(temporary, folder) !== undefined);
  for (const parent of [homedir, () => process.env.XDG_RUNTIME_DIR, () => userInfo().homedir, process.cwd]) {
    const folder = attempt(() => {
      const path = parent();
      return path && isOrdinary(realPathOf(path)) ? makeIn(path) : undefined;
    });
    if (folder) return folder;
  }
  console.error(`hookc: only ${tmpdir()} is writable, so rules about that folder also see the scratch repo and home`);
  return makeTemporary();
}

/** Lends `work` an empty scratch folder. */
export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = makeScratch();
  try {
    return await work(folder);
  } finally {
    remove(folder);
  }
}
