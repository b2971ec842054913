import type { ShellCommand, ShellDialect } from '../../sdk/subjects.ts';
import { PastLimit } from '../limits.ts';
import type { ShellPlace } from './analysis.ts';
import { MAX_EXPANSION, MAX_NESTING, MAX_PATH_LENGTH, TOO_DEEP, tooMany } from './limits.ts';
import { locate } from './locate.ts';
import { Unknowns } from './unknowns.ts';

export type Language = ShellDialect | 'cmd';
/** Follows a piece of code without executing it, and returns what it would print. */
export type Interpreter = (code: string, stdin: string, scope: Scope) => string;
type ShellFunction = (stdin: string, scope: Scope) => string;

/** What the analysis of one command line has found and spent so far. */
export class Trace {
  readonly place: ShellPlace;
  readonly interpreters: Record<Language, Interpreter>;
  readonly commands: ShellCommand[] = [];
  readonly unknowns = new Unknowns();
  readonly functions = new Map<string, ShellFunction>();
  /** The text of the files that the command line itself writes, by path. */
  readonly written = new Map<string, string>();
  readonly listings = new Map<string, string[]>();
  private readonly left = { ...MAX_EXPANSION };
  private depth = 0;

  constructor(place: ShellPlace, interpreters: Record<Language, Interpreter>) {
    this.place = place;
    this.interpreters = interpreters;
  }

  spend(what: keyof typeof MAX_EXPANSION, amount: number): void {
    this.left[what] -= amount;
    if (this.left[what] < 0) throw new PastLimit(tooMany(what));
  }

  nested<T>(work: () => T): T {
    if (++this.depth > MAX_NESTING) throw new PastLimit(TOO_DEEP);
    const result = work();
    this.depth--;
    return result;
  }
}

/** The state of one shell. A fork is a subshell: its changes stay inside it. */
export class Scope {
  readonly trace: Trace;
  language: Language;
  cwd: string;
  /** The folders that `popd` returns to. */
  pushed: { cwd: string; below: Scope['pushed'] } | undefined;
  /** `$1` and up; undefined where the command line does not show them. */
  args: string[] | undefined;
  /** The command that was handed the current code, such as `sh` or `eval`. */
  executor: ShellCommand | undefined;
  /** Collects the commands of the current pipeline stage. */
  stage: ShellCommand[] | undefined;
  /** The globs expanded for the current command. */
  globs: string[];
  /** The caller's values of the current function's local variables. */
  private shadowed: Map<string, string[] | undefined> | undefined;
  private readonly parent: Scope | undefined;
  private variables: Map<string, string[] | undefined> | undefined;

  constructor(trace: Trace, parent?: Scope) {
    this.trace = trace;
    this.parent = parent;
    this.language = parent?.language ?? 'bash';
    this.cwd = parent?.cwd ?? trace.place.cwd;
    this.pushed = parent?.pushed;
    this.args = parent?.args;
    this.executor = parent?.executor;
    this.stage = parent?.stage;
    this.globs = parent?.globs ?? [];
  }

  fork(): Scope {
    return new Scope(this.trace, this);
  }

  /** A variable's elements; undefined when the command line does not show its value. */
  get(name: string): string[] | undefined {
    return this.variables?.has(name) ? this.variables.get(name) : this.parent?.get(name);
  }

  set(name: string, value: string[] | undefined): void {
    this.variables ??= new Map();
    this.variables.set(name, value);
  }

  keepForCaller(name: string): void {
    if (!this.shadowed?.has(name)) this.shadowed?.set(name, this.get(name));
  }

  locate(word: string): string {
    if (this.language === 'bash') return locate(this.cwd, word);
    return locate(this.cwd, word.replace(/^~(?=[\\/]|$)/, () => this.trace.place.home).replaceAll('\\', '/'));
  }

  changeFolder(word: string): void {
    this.set('OLDPWD', [this.cwd]);
    const folder = this.locate(word);
    this.cwd = folder.length > MAX_PATH_LENGTH ? `/${this.trace.unknowns.variable('PWD')}` : folder;
  }

  pushFolder(word: string): void {
    this.pushed = { cwd: this.cwd, below: this.pushed };
    this.changeFolder(word);
  }

  popFolder(): void {
    this.changeFolder(this.pushed?.cwd ?? this.trace.unknowns.variable('OLDPWD'));
    this.pushed = this.pushed?.below;
  }

  /** Follows code that `executor` runs in this very shell. */
  interpret(language: Language, code: string, stdin: string, executor?: ShellCommand): string {
    const outer = { language: this.language, executor: this.executor };
    this.trace.spend('characters', code.length);
    this.language = language;
    this.executor = executor;
    const output = this.trace.nested(() => this.trace.interpreters[language](code, stdin, this));
    Object.assign(this, outer);
    return output;
  }

  /** Undefined when there is no such function. One that calls itself is followed once. */
  callFunction(name: string, args: string[], stdin: string): string | undefined {
    const { functions } = this.trace;
    const body = functions.get(name);
    if (!body) return undefined;
    const outer = { args: this.args, shadowed: this.shadowed };
    functions.delete(name);
    this.args = args;
    this.shadowed = new Map();
    const output = this.trace.nested(() => body(stdin, this));
    for (const [local, value] of this.shadowed) this.set(local, value);
    Object.assign(this, outer);
    functions.set(name, body);
    return output;
  }
}

/** Feeds each stage the output of the one before, and links the stages' commands to their neighbours. */
export function runPipeline<Stage>(
  stages: readonly Stage[],
  stdin: string,
  scope: Scope,
  run: (stage: Stage, stdin: string, scope: Scope) => string,
): string {
  let text = stdin;
  let previous: ShellCommand[] = [];
  for (const stage of stages) {
    const current: ShellCommand[] = [];
    const inner = scope.fork();
    inner.stage = current;
    text = run(stage, text, inner);
    for (const command of previous) if (command.pipedTo.length === 0) command.pipedTo = current;
    for (const command of current) {
      if (command.pipedFrom.length === 0) command.pipedFrom = previous;
      scope.stage?.push(command);
    }
    previous = current;
  }
  return text;
}
