import type { Decision } from '../model/decisions.ts';
import type { EventBase, EventName, HookEvent } from '../model/event.ts';
import type { CommandResult, RunOptions } from '../model/program.ts';
import type { ShellCommand, ShellDialect, Subject } from '../model/subjects.ts';
import type { NativeEffect, NativeEventName, NativeInput, NativeReply } from './native.ts';

/** What the hooks decided, as an observer is told. */
export interface Result {
  verdict: 'deny' | 'ask' | 'approve' | 'pass';
  decisions: { hook: string; rule: string; decision: string; text: string }[];
}

export interface ScriptContext<Options = Record<string, unknown>> {
  options: Options;
  /** The commands and files that met the rule's conditions. */
  subjects: Subject[];
  /** The first of `files`. */
  path: string | undefined;
  /** The absolute paths of the matching files. */
  files: string[];
  /** The hook's folder, with its data files. */
  hook: string;
  /** A private folder for this hook in this repo, outside the repo. Created on first use. */
  readonly state: string;
  /** Like `state`, for this session, whichever worktree the agent is in. Removed after a week without a new file. */
  readonly sessionState: string;
  /** When the rule times out, as `Date.now()` counts. */
  deadline: number;
  /** Set for a `background` rule. */
  outcome?: Result;
  /** The commands that a command line would really run. */
  analyseShell(command: string, dialect?: ShellDialect): ShellCommand[];
  /** Runs an argument list, never through a shell, by default in the repo root. Rejects when the program is missing. */
  run(argv: string[], options?: RunOptions): Promise<CommandResult>;
}

interface PortableEffects {
  'session-start': 'context';
  prompt: 'deny' | 'context';
  'before-tool': 'deny' | 'ask' | 'context' | 'rewrite';
  'permission-request': 'deny' | 'approve';
  'after-tool': 'deny' | 'context' | 'replace-output';
  stop: 'deny';
  'subagent-start': 'context';
  'subagent-stop': 'deny';
  'before-compact': 'deny';
  'session-end': never;
}

export type AnyEventName = EventName | NativeEventName;

export type EventOf<Name extends AnyEventName> = Name extends EventName
  ? HookEvent<Name>
  : Name extends NativeEventName
    ? EventBase<Name, NativeInput<Name>>
    : never;

/** What a script may answer on this event. */
export type AnswerTo<Name extends AnyEventName> = Name extends EventName
  ? Extract<Decision, { kind: PortableEffects[Name] | 'warn' | 'tell' }>
  : Name extends NativeEventName
    ? NativeReply<Name> | Extract<Decision, { kind: NativeEffect<Name> }>
    : never;

// biome-ignore lint/suspicious/noConfusingVoidType: a script with no objection simply does not return
type Answers<Name extends AnyEventName> = AnswerTo<Name> | (AnswerTo<Name> | undefined)[] | undefined | void;

export type Script<Name extends AnyEventName, Options = Record<string, unknown>> = (
  event: EventOf<Name>,
  context: ScriptContext<Options>,
) => Answers<Name> | Promise<Answers<Name>>;

/** Types a script for one event or several. The result is the function itself, so a test can simply call it. */
export function defineScript<const Name extends AnyEventName, Options = Record<string, unknown>>(
  events: Name | Name[],
  script: Script<Name, Options>,
): Script<Name, Options> & { events: Name[] } {
  return Object.assign(script, { events: Array.isArray(events) ? events : [events] });
}
