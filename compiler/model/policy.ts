import { withoutEmpty } from './values.ts';

export const MODES = ['block', 'warn', 'observe'] as const;
export type Mode = (typeof MODES)[number];

/** Seconds that a script or command may take, unless its rule says otherwise. */
export const DEFAULT_TIMEOUT = 10;

/** Compiled values by key, such as `command` or `write`. Each key has a module in engine/conditions. */
export type Condition = Record<string, unknown>;

export type TextAction = { kind: 'deny' | 'ask' | 'warn' | 'context' | 'tell'; text: string };
export type CommandAction = { kind: 'require' | 'run' | 'context-run'; argv: string[] };
export type ProtocolAction = { kind: 'protocol'; argv: string[]; protocol: string; matcher?: string };
export type ScriptAction = { kind: 'script'; file: string };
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
  /** The folder of the hook's shipped files, relative to the policy's. */
  folder?: string;
  /** A failure of this rule denies. */
  failClosed?: boolean;
  background?: boolean;
  /** Set where a denial makes the agent try again: how many in a row are allowed. */
  rounds?: number;
  /** Runs only in a repo that the user has marked as trusted. */
  needsOptIn?: boolean;
}

/** All the compiled rules of one host in one place. */
export interface Policy {
  /** The version of hookc that compiled it. */
  version: string;
  /** The repo's root, relative to the policy's folder. Absent for plugins and user hooks, which serve any repo. */
  root?: string;
  /** The repo's committed config, where a personal one repeats its handlers and can outlast them. */
  config?: string;
  /** For each host event that has rules: the seconds until the reply must be out. */
  deadlines: Record<string, number>;
  rules: Rule[];
}

type StoredRule = Omit<Rule, 'hook' | 'options' | 'folder' | 'mode' | 'timeout'> & Partial<Rule>;
type StoredHook = Pick<Rule, 'options' | 'folder'> & { name: string; rules: StoredRule[] };

/** For a reviewer to read: grouped by hook, one value a line, and without defaults. */
export function formatPolicy({ version, root, config, deadlines, rules }: Policy): string {
  const hooks = new Map<string, StoredHook>();
  for (const { hook: name, options, folder, mode, timeout, ...rest } of rules) {
    const hook = hooks.get(name) ?? { name, folder, options, rules: [] };
    hook.options ??= options;
    hook.rules.push({
      ...rest,
      ...withoutEmpty({
        mode: mode === 'block' ? undefined : mode,
        timeout: timeout === DEFAULT_TIMEOUT ? undefined : timeout,
      }),
    });
    hooks.set(name, hook);
  }
  return `${JSON.stringify({ hookc: version, root, config, deadlines, hooks: [...hooks.values()] }, null, 2)}\n`;
}

/** Throws unless `text` is a whole policy. */
export function parsePolicy(text: string): Policy {
  const { hookc: version, root, config, deadlines, hooks } = JSON.parse(text);
  const rules = (hooks as StoredHook[]).flatMap(({ name: hook, options, folder, rules }) =>
    rules.map((rule): Rule => ({ hook, options, folder, mode: 'block', timeout: DEFAULT_TIMEOUT, ...rule })),
  );
  return { version, root, config, deadlines, rules };
}

export const isNativeEvent = (event: string): boolean => event.includes(':');

export const canDeny = ({ action, background }: Rule): boolean =>
  !background && ['deny', 'ask', 'require', 'script', 'protocol'].includes(action.kind);

/** The texts of an action that may hold placeholders. */
export const textsOf = (action: Action): string[] =>
  'text' in action ? [action.text] : 'argv' in action ? action.argv : [];

export const labelOf = ({ hook, id }: Rule): string => `[${hook}/${id}]`;

export const PLACEHOLDER = /\{(path|files|hook|state|(?:options|event|env)\.[\w.-]+)\}/g;
