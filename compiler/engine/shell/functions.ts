import type { Scope } from './scope.ts';

type Body = (stdin: string, scope: Scope) => string;

/** A call that has been followed. */
interface Followed {
  /** All that it depended on besides its arguments, variables and files. */
  setting: unknown[];
  /** Its own scope, as it ended. */
  scope: Scope;
  output: string;
}

const areSame = (a: unknown[] | undefined, b: unknown[] | undefined): boolean =>
  a === b || (a?.length === b?.length && Boolean(a?.every((item, index) => item === b?.[index])));

function isRepeat({ setting, scope }: Followed, now: unknown[], caller: Scope): boolean {
  if (!areSame(setting, now)) return false;
  const inputs = [...(scope.frame?.inputs ?? [])];
  const files = [...(scope.frame?.files ?? [])];
  caller.state.spend('characters', inputs.length + files.length);
  return (
    inputs.every(([name, value]) => areSame(value, caller.get(name))) &&
    files.every(([path, text]) => text === caller.writtenTo(path))
  );
}

function handBack({ variables = new Map(), frame, cwd, pushed }: Scope, caller: Scope): void {
  caller.state.spend('characters', variables.size);
  for (const [name, value] of variables) if (!frame?.locals.has(name)) caller.set(name, value);
  caller.cwd = cwd;
  caller.pushed = pushed;
}

/**
 * The functions and script blocks that a command line defines. A call that repeats an earlier one is not followed
 * again: it would list the same commands, and where functions call each other the repeats multiply.
 */
export class Functions {
  private readonly bodies = new Map<string, Body>();
  /** The names that have been looked up. */
  private readonly sought = new Set<string>();
  private followed = new Map<string, Followed>();

  has(name: string): boolean {
    this.sought.add(name);
    return this.bodies.has(name);
  }

  define(name: string, body: Body): void {
    this.bodies.set(name, body);
    // A new map, so that the calls under way are forgotten too.
    if (this.sought.has(name)) this.followed = new Map();
  }

  /** Undefined when there is no such function. One that calls itself is followed once. */
  call(name: string, args: string[], stdin: string, caller: Scope): string | undefined {
    const body = this.has(name) && this.bodies.get(name);
    if (!body) return undefined;
    const { followed } = this;
    const key = [name, ...args].join('\0');
    const setting = [stdin, caller.cwd, caller.pushed, caller.language, caller.executor, caller.stage];
    let call = followed.get(key);
    if (!(call && isRepeat(call, setting, caller))) {
      const scope = caller.fork();
      scope.args = args;
      scope.frame = { locals: new Set(), inputs: new Map(), files: new Map() };
      this.bodies.delete(name);
      call = { setting, scope, output: caller.state.nested(() => body(stdin, scope)) };
      this.bodies.set(name, body);
      followed.set(key, call);
    }
    handBack(call.scope, caller);
    return call.output;
  }
}
