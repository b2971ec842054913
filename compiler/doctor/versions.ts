import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { Driver } from '../hosts/driver.ts';
import { stringOr } from '../runtime/values.ts';
import { upFrom } from '../support/paths.ts';
import { HostProgram } from '../verify/host-program.ts';
import { aboutFile, readState } from './config-file.ts';

const versionIn = (text: string): string | undefined => /\d+\.\d+\.\d+/.exec(text)?.[0];

/** Even `--version` makes a host write to its home, so it gets a throwaway one. */
async function askVersion(driver: Driver, program: string): Promise<string | undefined> {
  const home = mkdtempSync(join(tmpdir(), 'hookc-doctor-'));
  try {
    const { output, exitCode } = await new HostProgram({ ...driver, program }, home).command(['--version']);
    return exitCode === 0 ? versionIn(output) : undefined;
  } catch {
    return undefined;
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function versionOf(driver: Driver, program: string): Promise<string | undefined> {
  const manifests = upFrom(dirname(realpathSync(program))).map((folder) => readState(join(folder, 'package.json')));
  const manifest = manifests.find(({ name }) => name === driver.tested.name);
  return versionIn(stringOr(manifest?.version)) ?? askVersion(driver, program);
}

export const isOlder = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) < 0;

export function oldHost({ tested }: Driver, title: string, program: string, version: string | undefined): Diagnostic[] {
  if (!version || !isOlder(version, tested.version)) return [];
  const message = `${title} ${version} is older than ${tested.version}, which hookc was tested on, and may skip hooks`;
  return [
    aboutFile(program, {
      severity: 'warning',
      code: 'old-host',
      message,
      fix: 'update it, or run `hookc verify` to see what works',
    }),
  ];
}
