import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../model/diagnostic.ts';
import { leadsOutside, readTextIfPresent, splitBom } from '../../support/disk.ts';
import { trackedAmong } from '../../support/git.ts';
import type { CodeStyle } from '../../support/json-layout.ts';
import { foldersAbove } from '../../support/paths.ts';
import { layoutFor } from '../formatters.ts';
import type { InstallTarget } from '../target.ts';

/** A shared config as found on disk. */
export interface ConfigFile {
  /** Relative to the target's root. */
  file: string;
  path: string;
  /** Absent when there is no such file. */
  raw?: string;
  bom: string;
  /** Without the BOM. */
  text: string;
  isLink: boolean;
  /** As the repo's formatter wants it. */
  layout?: CodeStyle;
}

/** A link that came with the clone could lead to the user's global settings. */
function refuseTrackedLink({ root }: InstallTarget, file: string): void {
  if (!leadsOutside(root, file)) return;
  const [link] = trackedAmong(root, [file, ...foldersAbove([file])]);
  if (link)
    throw new Refusal(`${link} is a committed link that leads out of the repo; hookc does not write through it`);
}

export function readConfig(target: InstallTarget, file: string): ConfigFile {
  const path = join(target.root, file);
  if (target.isRepo) refuseTrackedLink(target, file);
  const raw = readTextIfPresent(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  if (isLink && raw === undefined) throw new Refusal(`${file} is a link to a file that does not exist`);
  return { file, path, raw, ...splitBom(raw ?? ''), isLink, layout: layoutFor(target.root, path) };
}
