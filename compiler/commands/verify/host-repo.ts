// The repo that a host is started in. It holds hookc's handlers as the user's configs have them, and nothing that runs.
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { parse as parseToml, stringify as toToml } from 'smol-toml';
import { copiedTogether, installedInRepo, repoRuntimeFolder } from '../../build/emit/destination.ts';
import { launcherFor } from '../../build/emit/launcher.ts';
import { DRIVERS } from '../../hosts/drivers.ts';
import { HOSTS } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { rejections } from '../../install/config/rejections.ts';
import { portableEventOf } from '../../model/codec.ts';
import type { Diagnostic } from '../../model/diagnostic.ts';
import { type JsonObject, valueAt } from '../../model/values.ts';
import { readTextIfPresent, splitBom } from '../../support/disk.ts';
import { objectOr, objectsIn } from '../../support/json.ts';

/** One of hookc's own handlers in a config. */
export interface Handler {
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
type Redirect = (handler: Handler) => string;

/** Their text decides whether and where a handler starts, and is never run. */
const INERT_KEYS = ['type', 'matcher', 'if', 'cwd', 'shell', 'onFailure', 'timeout', 'timeoutSec'];

const SWITCHES: Record<string, string[]> = Object.assign({}, ...DRIVERS.map(({ switches }) => switches));

const handlersIn = (entry: JsonObject): JsonObject[] => ('hooks' in entry ? objectsIn(entry.hooks) : [entry]);

/** An edited handler could do anything, so only the very text that hookc writes counts as its own. */
function ownCommands(host: Host, event: string): unknown[] {
  return [installedInRepo(host), copiedTogether(host)]
    .flatMap((destination) => [false, true].map((failsClosed) => launcherFor(host, event, destination, failsClosed)))
    .flatMap((launcher) => handlersIn(host.entryFor(launcher, event, 1)).map(({ command, bash }) => command ?? bash));
}

/** Keeps the shape of `hooks.<event>`, but only hookc's handlers, and no other text that a host could run. */
function copyEntries(entries: unknown, host: Host, event: string, redirect: Redirect): JsonObject[] {
  const own = ownCommands(host, event);
  const isOwn = (handler: JsonObject): boolean => Object.values(handler).some((value) => own.includes(value));
  const copyValue = (key: string, value: unknown): unknown => {
    if (key === 'hooks') return objectsIn(value).filter(isOwn).map(copyObject);
    if (typeof value === 'object') return Array.isArray(value) ? [] : {};
    if (typeof value !== 'string' || INERT_KEYS.includes(key)) return value;
    return own.includes(value) ? redirect({ host, event, command: value }) : 'exit 0';
  };
  const copyObject = (object: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, copyValue(key, value)]));
  return objectsIn(entries)
    .filter((entry) => handlersIn(entry).some(isOwn))
    .map(copyObject);
}

function copyConfig({ hooks, ...rest }: JsonObject, host: Host, redirect: Redirect): JsonObject {
  const events = Object.entries(objectOr(hooks)).filter(([event]) => portableEventOf(host.codec, event));
  const header = Object.keys(host.configHeader).map((key) => [key, rest[key]]);
  const kept = events.map(([event, entries]) => [event, copyEntries(entries, host, event, redirect)]);
  return { ...Object.fromEntries(header), disableAllHooks: rest.disableAllHooks, hooks: Object.fromEntries(kept) };
}

/** The committed ones. A personal config must not make up for what a teammate's clone lacks. */
const configsOf = ({ layout: { folder, sharedConfig } }: Host, root: string): string[] =>
  sharedConfig ? [`${folder}/${sharedConfig}`] : fastGlob.sync(`${folder}/hooks/**/*.json`, { cwd: root });

/** Only the switches of a settings file, since the rest can name programs, servers and keys. */
function copySwitches(text: string, file: string): string {
  const isToml = file.endsWith('.toml');
  const kept: JsonObject = {};
  try {
    const settings = isToml ? parseToml(text) : JSON.parse(text);
    for (const path of SWITCHES[file] ?? []) {
      const [key = '', inner] = path.split('.');
      const value = valueAt(settings, path);
      if (typeof value === 'boolean') kept[key] = inner ? { ...(kept[key] as object), [inner]: value } : value;
    }
  } catch {
    // The host cannot read it either.
  }
  return isToml ? toToml(kept) : JSON.stringify(kept);
}

/** Every host's files are copied, because one host reads another's. */
export function planHostRepo(root: string, redirect: Redirect): HostRepo {
  const repo: HostRepo = { files: new Map(), rejected: new Map() };
  for (const host of HOSTS) {
    const folder = repoRuntimeFolder(host);
    for (const file of configsOf(host, root)) {
      const raw = readTextIfPresent(join(root, file));
      if (raw === undefined) continue;
      const { bom, text } = splitBom(raw);
      const [rejection] = rejections({ file, text, bom }, host, []);
      if (!rejection) repo.files.set(file, JSON.stringify(copyConfig(JSON.parse(text), host, redirect)));
      else if (text.includes(folder)) repo.rejected.set(host.name, rejection);
    }
  }
  for (const file of Object.keys(SWITCHES)) {
    const text = readTextIfPresent(join(root, file));
    if (text !== undefined) repo.files.set(file, copySwitches(splitBom(text).text, file));
  }
  return repo;
}
