// The repo that a host is started in. It holds hookc's handlers as the user's configs have them, and nothing that runs.

import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { parse as parseToml, stringify as toToml } from 'smol-toml';
import { copiedTogether, installedInRepo, repoRuntimeFolder } from '../../build/emit/destination.ts';
import { launcherFor } from '../../build/emit/launcher.ts';
import { COMMAND_HOSTS } from '../../hosts/index.ts';
import { HookConfig } from '../../hosts/kit/config/hook-config.ts';
import { inertCopy } from '../../hosts/kit/config/inert.ts';
import { rejections } from '../../hosts/kit/config/rejections.ts';
import type { Driver } from '../../hosts/kit/driver.ts';
import { type CommandHost, configPatternOf, type Host } from '../../hosts/kit/host.ts';
import { portableEventOf } from '../../model/codec.ts';
import type { Diagnostic } from '../../model/diagnostic.ts';
import { type JsonObject, valueAt } from '../../model/values.ts';
import { readTextIfPresent, splitBom } from '../../support/disk.ts';
import { stringsIn } from '../../support/json.ts';

/** One of hookc's own handlers in a config. */
export interface RelayedHandler {
  host: Host;
  event: string;
  command: string;
}

export interface HostRepo {
  /** The texts of the settings files, by path. */
  files: Map<string, string>;
  /** Why a host would ignore a whole config, by the host's name. Such a file is left out. */
  rejected: Map<string, Diagnostic>;
}

/** The command that is to start in place of a handler. */
type Redirect = (handler: RelayedHandler) => string;

/** An edited handler could do anything, so only the very text that hookc writes counts as its own. */
function ownCommands(host: CommandHost, event: string): string[] {
  if (!portableEventOf(host.codec, event)) return [];
  return [installedInRepo(host), copiedTogether(host)]
    .flatMap((destination) => [false, true].map((failsClosed) => launcherFor(host, event, destination, failsClosed)))
    .flatMap((launcher) => stringsIn(host.handlerFor(launcher, event, 1)).filter((text) => text.includes(launcher.sh)));
}

/** Only the switches of a settings file, since the rest can name programs, servers and keys. */
function copySwitches(text: string, file: string, switches: string[]): string {
  const isToml = file.endsWith('.toml');
  const kept: JsonObject = {};
  try {
    const settings = isToml ? parseToml(text) : JSON.parse(text);
    for (const path of switches) {
      const [key = '', inner] = path.split('.');
      const value = valueAt(settings, path);
      if (typeof value === 'boolean') kept[key] = inner ? { ...(kept[key] as object), [inner]: value } : value;
    }
  } catch {
    // The host cannot read it either.
  }
  return isToml ? toToml(kept) : JSON.stringify(kept);
}

/**
 * Every host's files are copied, because one host reads another's. Only the committed ones count: a personal config
 * must not make up for what a teammate's clone lacks.
 */
export function planHostRepo(root: string, redirect: Redirect, drivers: Driver[]): HostRepo {
  const repo: HostRepo = { files: new Map(), rejected: new Map() };
  for (const host of COMMAND_HOSTS) {
    const { configFormat: format } = host;
    const replace = (event: string, command: string): string | undefined =>
      ownCommands(host, event).includes(command) ? redirect({ host, event, command }) : undefined;
    for (const file of fastGlob.sync(configPatternOf(host), { cwd: root })) {
      const { bom, text } = splitBom(readTextIfPresent(join(root, file)) ?? '');
      const [rejection] = rejections({ file, text, bom }, format);
      if (!rejection)
        repo.files.set(file, JSON.stringify(inertCopy(new HookConfig(JSON.parse(text)), format, replace)));
      else if (text.includes(repoRuntimeFolder(host))) repo.rejected.set(host.name, rejection);
    }
  }
  for (const [file, switches] of drivers.flatMap((driver) => Object.entries(driver.switches))) {
    const text = readTextIfPresent(join(root, file));
    if (text !== undefined) repo.files.set(file, copySwitches(splitBom(text).text, file, switches));
  }
  return repo;
}
