import type { Static, TSchema } from 'typebox';
import type { AnyEvent } from '../../model/codec.ts';
import type { Problem } from '../../model/diagnostic.ts';
import type { ToolKind } from '../../model/event.ts';
import type { Condition } from '../../model/policy.ts';
import type { FileAccess, Subject } from '../../model/subjects.ts';
import type * as builders from '../../support/schema.ts';
import type { FileMatcher } from '../match/files.ts';

/** One text of a condition, with options filled in. `report` points at where it was written. */
export interface Value {
  text: string;
  report(problem: Problem): void;
}

/** A mistake that keeps a text from ever matching, and what to write instead. */
export type Mistake = [sign: RegExp, fix: string];

/** What `compile` may use. The compiler supplies it, so that a hook carries none of the compiler's code. */
export interface CompileContext {
  /** The rule's events. */
  events: string[];
  /** The whole condition as written. */
  condition: Record<string, unknown>;
  /** The same context, pointing further into the value. */
  at(...path: (string | number)[]): CompileContext;
  report(problem: Problem): void;
  /** The texts with `{options.x}` filled in, one for each item of a list option. Each mistake is reported. */
  values(written: string | string[], mistakes?: Mistake[]): Value[];
  /** Globs with their braces expanded. */
  globs(values: Value[]): string[];
  /** Regular expressions that are known to compile, for `matchesPattern`. */
  patterns(written: string | string[]): string[];
  /** Reports a dotted path that none of the events has. Gives the values that it can hold; none where it is free. */
  field(path: string): readonly string[];
}

export interface MatchContext {
  event: AnyEvent;
  /** The whole compiled condition. */
  condition: Condition;
  clause: 'when' | 'unless';
  files: FileMatcher;
}

/** One key under `when` and `unless`. */
export interface ConditionType<Schema extends TSchema = TSchema, Compiled = unknown> {
  /** The key's schema. Its description goes into the reference and the editor's help. */
  schema(build: typeof builders): Schema;
  /** The field that an event must have. */
  needs?: string;
  /** The kinds of tool that it can hold for. */
  tools?: ToolKind[];
  /** What it is judged on: the event once, each command of a shell line, or each file that is read or written. */
  judges: 'event' | 'command' | FileAccess['access'];
  /** Checks the written value, and gives the JSON that is stored in the policy. */
  compile(written: Static<Schema>, context: CompileContext): Compiled;
  /** Whether the subject meets it. A list narrows the subject, as from a folder to the files in it that matched. */
  match(value: Compiled, subject: Subject, context: MatchContext): boolean | Subject[];
}

export const defineCondition = <Schema extends TSchema, Compiled>(
  type: ConditionType<Schema, Compiled>,
): ConditionType<Schema, Compiled> => type;
