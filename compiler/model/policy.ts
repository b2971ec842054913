import type { ToolKind } from './event.ts';

export const MODES = ['block', 'warn', 'observe'] as const;
export type Mode = (typeof MODES)[number];

export interface Pattern {
  source: string;
  flags: string;
}

/** A program name or operand. `needle` is lower-case text that every match contains. */
export type WordGlob = { literal: string; needle: string } | { regex: string; needle: string };

export interface PathGlob {
  anchor: 'anywhere' | 'root' | 'home' | 'absolute';
  /** Tested on the path relative to the anchor. */
  regex: string;
  /** The leading folders without wildcards. */
  base: string;
  /** Lower-case text that every match contains, as does every folder between the anchor and `base`. */
  needle: string;
}

export interface PathSet {
  include: PathGlob[];
  exclude: PathGlob[];
}

export interface CommandPattern {
  programs?: WordGlob[];
  /** For each wanted operand, its alternatives. */
  args?: WordGlob[][];
  flags?: string[];
}

export interface Condition {
  tool?: ToolKind[];
  command?: CommandPattern[];
  read?: PathSet;
  write?: PathSet;
  content?: Pattern[];
  /** By dotted path into the event. */
  fields?: Record<string, Pattern[]>;
}

export type TextAction = { kind: 'deny' | 'ask' | 'warn' | 'context' | 'tell'; text: string };
export type CommandAction = { kind: 'require' | 'run' | 'context-run'; argv: string[] };
export type ProtocolAction = { kind: 'protocol'; argv: string[]; protocol: string; matcher?: string };
/** An `isolated` script could hang where no in-process timeout reaches, so it gets a process of its own. */
export type ScriptAction = { kind: 'script'; file: string; isolated: boolean };
export type Action = TextAction | CommandAction | ProtocolAction | ScriptAction;

export interface Rule {
  hook: string;
  id: string;
  /** A portable event's name, or `<host>:<name>`. */
  event: string;
  mode: Mode;
  /** Seconds. */
  timeout: number;
  when?: Condition[];
  unless?: Condition[];
  action: Action;
  options?: Record<string, unknown>;
  /** The hook's shipped folder, relative to the runtime's. */
  folder?: string;
  /** A failure of this rule denies. */
  failClosed?: boolean;
  background?: boolean;
  /** The action looks at the commands or files, whatever the conditions ask about. */
  wantsSubjects?: boolean;
  /** Set where a deny makes the agent try again: how many in a row are allowed. */
  rounds?: number;
  /** Runs only in a repo that the user has marked as trusted. */
  needsOptIn?: boolean;
}

/** Everything that one host does on one of its events. */
export interface Plan {
  /** The host's own name for the event. */
  event: string;
  /** The repo's root relative to the runtime's folder. Absent for plugins and user hooks, which serve any repo. */
  root?: string;
  /** Seconds until the answer must be out, ahead of the host's own timeout. */
  deadline: number;
  rules: Rule[];
}

export const planFile = (host: string, event: string): string => `${host}.${event}.plan`;
export const hostFile = (host: string): string => `${host}.cjs`;
export const protocolFile = (host: string): string => `${host}-protocol.cjs`;
export const SHELL_FILE = 'shell.cjs';
export const ENTRY_FILE = 'run.cjs';

export const isNativeEvent = (event: string): boolean => event.includes(':');

export const canDeny = ({ action, background }: Rule): boolean =>
  !background && ['deny', 'ask', 'require', 'script', 'protocol'].includes(action.kind);

export const conditionsOf = (rule: Rule): Condition[] => [...(rule.when ?? []), ...(rule.unless ?? [])];

export const concernsFiles = (condition: Condition): boolean =>
  Boolean(condition.read || condition.write || condition.content);

/** After a search, `read` also covers the files that the output quotes. */
export const asksWhatWasRead = ({ event, when }: Rule): boolean =>
  event === 'after-tool' && Boolean(when?.some(({ read }) => read));

export const needsShellAnalysis = (rule: Rule): boolean =>
  rule.wantsSubjects === true || conditionsOf(rule).some((condition) => condition.command || concernsFiles(condition));
