import type { RuleSpec } from '../../build/schema/hook.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { ToolKind } from '../../model/event.ts';
import type { JsonObject } from '../../model/values.ts';

/** Files that may hold hooks which hookc cannot take over. */
export interface Leftover {
  globs: string[];
  /** Matches where such a file declares hooks. */
  sign: RegExp;
  reason: string;
}

/** One handler of a hook's own hooks.json. */
export interface NativeHandler {
  event: string;
  matcher?: string;
  handler: JsonObject;
  /** The text of the scripts that it runs, or undefined when one of them is not in the repo. */
  code: string | undefined;
}

/** Another host's handler, as a host that also runs it sees it. */
export interface InheritedHandler {
  /** The same in this host's own format. */
  entry: JsonObject;
  /** A ported rule would run the same command on the same calls. */
  fitsRule: boolean;
}

/** All that `hookc import` needs to know about one host. */
export interface Importer {
  host: Host;
  leftovers: Leftover[];
  /** The kinds of call that it makes through its shell, for want of a tool. */
  viaShell?: ToolKind[];
  /** A variable whose value depends on where a config is. An imported handler gets that of the `hooks` folder. */
  configFolderVariable?: string;
  /** For a host that also runs the handlers in the config of the host with `porting`, and must not lose them. */
  inherits?: {
    loads(config: JsonObject): boolean;
    /** Undefined for a handler that it does not run. */
    handlerOf(handler: NativeHandler): InheritedHandler | undefined;
  };
  /** For a host whose plugins can be imported. Paths are relative to the plugin's folder. */
  plugin?: { manifest: string; leftovers: Leftover[]; unportable: RegExp };
  /** For a host whose protocol the runtime speaks. */
  porting?: {
    /** The kinds of tool that this handler listens to; undefined when it has no matcher on tools. */
    toolsOf(handler: NativeHandler): ToolKind[] | undefined;
    /** The rule that runs this handler on other hosts, or why none would be sound. */
    ruleFor(handler: NativeHandler): Omit<RuleSpec, 'id'> | string;
  };
}

export const HOOKS_IN_FRONTMATTER = /(?<=^\uFEFF?---\r?\n(?:(?!---).*\r?\n){0,200})hooks:/;
