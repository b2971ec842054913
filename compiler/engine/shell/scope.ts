import type { ShellCommand } from '../../model/subjects.ts';
import { MAX_PATH_LENGTH } from './limits.ts';
import { locate } from './locate.ts';
import type { AnalysisState, Language } from './state.ts';

/** In PowerShell and cmd, the signs of anything but plain commands. */
const BEYOND_COMMANDS = /[$(){}<>@`[\]]|%\w+%|(?<!&)&(?!&)/;

/** Each variable's elements; undefined when the command line does not show its value. */
export type Variables = Map<string, string[] | undefined>;

/** The state of one shell. A fork is a subshell: its changes stay inside it. */
export class Scope {
  readonly state: AnalysisState;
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
  /** The variables that were set in this scope itself. */
  variables: Variables | undefined;
  /** In the scope of a function call: the names that it keeps to itself, and the variables and files that it has read. */
  frame: { locals: Set<string>; inputs: Variables; files: Map<string, string | undefined> } | undefined;
  private readonly parent: Scope | undefined;

  constructor(state: AnalysisState, parent?: Scope) {
    this.state = state;
    this.parent = parent;
    this.language = parent?.language ?? 'bash';
    this.cwd = parent?.cwd ?? state.place.cwd;
    this.pushed = parent?.pushed;
    this.args = parent?.args;
    this.executor = parent?.executor;
    this.stage = parent?.stage;
    this.globs = parent?.globs ?? [];
  }

  fork(): Scope {
    return new Scope(this.state, this);
  }

  get(name: string): string[] | undefined {
    if (this.variables?.has(name)) return this.variables.get(name);
    const value = this.parent?.get(name);
    this.frame?.inputs.set(name, value);
    return value;
  }

  set(name: string, value: string[] | undefined): void {
    this.variables ??= new Map();
    this.variables.set(name, value);
  }

  /** The text that the command line has put in a file so far. */
  writtenTo(path: string): string | undefined {
    const text = this.parent ? this.parent.writtenTo(path) : this.state.written.get(path);
    if (this.frame && !this.frame.files.has(path)) this.frame.files.set(path, text);
    return text;
  }

  locate(word: string): string {
    if (this.language === 'bash') return locate(this.cwd, word);
    return locate(this.cwd, word.replace(/^~(?=[\\/]|$)/, () => this.state.place.home).replaceAll('\\', '/'));
  }

  changeFolder(word: string): void {
    this.set('OLDPWD', [this.cwd]);
    const folder = this.locate(word);
    this.cwd = folder.length > MAX_PATH_LENGTH ? `/${this.state.unknowns.variable('PWD')}` : folder;
  }

  pushFolder(word: string): void {
    this.pushed = { cwd: this.cwd, below: this.pushed };
    this.changeFolder(word);
  }

  popFolder(): void {
    this.changeFolder(this.pushed?.cwd ?? this.state.unknowns.variable('OLDPWD'));
    this.pushed = this.pushed?.below;
  }

  /** Follows code that `executor` runs in this very shell. */
  interpret(language: Language, code: string, stdin: string, executor?: ShellCommand): string {
    const outer = { language: this.language, executor: this.executor };
    this.state.spend('characters', code.length);
    if (language !== 'bash' && BEYOND_COMMANDS.test(code.replace(/\b2>(?:&1|\$null)/g, '')))
      this.state.unlisted ??= 'a variable, expression or redirection';
    this.language = language;
    this.executor = executor;
    const output = this.state.nested(() => this.state.interpreters[language](code, stdin, this));
    Object.assign(this, outer);
    return output;
  }
}
