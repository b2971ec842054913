import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Driver } from '../../hosts/kit/driver.ts';
import { type Diagnostic, warningWith } from '../../model/diagnostic.ts';
import { stringOr } from '../../model/values.ts';
import { readState } from '../../support/parse-json.ts';
import { foldersUpTo } from '../../support/paths.ts';
import { inScratch } from '../../support/scratch.ts';
import { aboutFile } from '../../support/source.ts';
import { isOlder, versionIn } from '../../support/text.ts';
import { type Ended, HostProgram } from '../verify/host-program.ts';

/** Even `--version` makes a host write to its home, so it gets a throwaway one. */
async function askVersion(driver: Driver, program: string): Promise<string | undefined> {
  const ask = (home: string): Promise<Ended> => new HostProgram({ ...driver, program }, home).command(['--version']);
  const answer = await inScratch(ask).catch(() => undefined);
  return answer?.exitCode === 0 ? versionIn(answer.output) : undefined;
}

export async function versionOf(driver: Driver, program: string): Promise<string | undefined> {
  const manifests = foldersUpTo(dirname(realpathSync(program))).map((folder) =>
    readState(join(folder, 'package.json')),
  );
  const manifest = manifests.find(({ name }) => name === driver.tested.name);
  return versionIn(stringOr(manifest?.version)) ?? askVersion(driver, program);
}

export function oldHost({ tested }: Driver, title: string, program: string, version: string | undefined): Diagnostic[] {
  if (!version || !isOlder(version, tested.version)) return [];
  const message = `${title} ${version} is older than ${tested.version}, which hookc was tested on, and may skip hooks`;
  return [aboutFile(program, warningWith('old-host', message, 'update it, or run `hookc verify` to see what works'))];
}
