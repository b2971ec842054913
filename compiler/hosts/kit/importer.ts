import type { EventName, ToolKind } from '../../model/event.ts';
import type { ConfigEntry } from '../../model/output.ts';
import { asList, type JsonObject } from '../../model/values.ts';
import type { Handler, HookConfig } from './config/hook-config.ts';
import type { Start } from './start.ts';

/** Files that may hold hooks which hookc cannot take over. */
export interface Leftover {
  globs: string[];
  /** Matches where such a file declares hooks. */
  sign: RegExp;
  reason: string;
}

/** One handler of a hook's own hooks.json. */
export interface NativeHandler extends Handler {
  /** The text of the scripts that it runs, or undefined when one of them is not in the repo. */
  code: string | undefined;
}

/** Another host's handler, as a host that also runs it sees it. */
export interface InheritedHandler {
  /** The same in this host's own format. */
  entry: ConfigEntry;
  /** A ported rule would run the same command on the same calls. */
  fitsRule: boolean;
}

/** A rule of hook.yaml that runs a command by its host's protocol. */
export interface PortedRule {
  event: EventName;
  when?: { tool: ToolKind[] };
  run: string[];
  protocol: string;
  matcher?: string;
  timeout: number;
}

/** All that `hookc import` needs to know about one host. */
export interface Importer {
  leftovers: Leftover[];
  /** A variable whose value depends on where a config is. An imported handler gets that of the `hooks` folder. */
  configFolderVariable?: string;
  /** For a host that also runs the handlers in the config of the host with `porting`, and must not lose them. */
  inherits?: {
    loads(config: HookConfig): boolean;
    /** Undefined for a handler that it does not run. */
    handlerOf(handler: NativeHandler): InheritedHandler | undefined;
  };
  /** For a host whose plugins can be imported. Paths are relative to the plugin's folder. */
  plugin?: {
    manifest: string;
    leftovers: Leftover[];
    unportable: RegExp;
    /** The handler with the plugin's variable set for its scripts, which otherwise only a plugin is given. */
    exportingFolder(fields: JsonObject): JsonObject;
  };
  /** For a host whose protocol the runtime speaks. */
  porting?: {
    /** The kinds of tool that this handler listens to; undefined when it has no matcher on tools. */
    toolsOf(handler: NativeHandler): ToolKind[] | undefined;
    /** The rule that runs this handler on other hosts, or why none would be sound. */
    ruleFor(handler: NativeHandler): PortedRule | string;
    /** Whether a failure of this handler blocks. */
    failsClosed(handler: Handler): boolean;
  };
}

export const HOOKS_IN_FRONTMATTER = /(?<=^\uFEFF?---\r?\n(?:(?!---).*\r?\n){0,200})hooks:/;

/** What a handler runs, asks or calls, by which it is still recognised after an edit. */
export const workIn = ({ command, prompt, url, tool }: JsonObject): unknown => command ?? prompt ?? url ?? tool;

/** The handler with `text` in place of a span of its line, or of one word of its argument list. */
export function withWord(
  fields: JsonObject,
  { command, key }: Start,
  [from, to]: [number, number],
  text: string,
): JsonObject {
  const line = String(fields[key]);
  if (typeof command === 'string') return { ...fields, [key]: line.slice(0, from) + text + line.slice(to) };
  return from === 0 ? { ...fields, [key]: text } : { ...fields, args: asList(fields.args).with(from - 1, text) };
}
