import { type AnyEvent, type Codec, effectsOf } from '../model/codec.ts';
import type { AnyDecision, Effect } from '../model/decisions.ts';
import type { EventName } from '../model/event.ts';
import { isNativeEvent, type Policy, type Rule } from '../model/policy.ts';
import type { JsonObject } from '../model/values.ts';
import { resolvePath } from '../support/paths.ts';
import type { Perform, Task } from './actions/task.ts';
import type { Call } from './call.ts';
import { Matcher } from './match/matcher.ts';
import { findRoots } from './roots.ts';
import type { ShellAnalysis } from './shell/state.ts';
import type { Match } from './trace.ts';

interface Installed {
  policy: Policy;
  codec: Codec;
  folder: string;
  perform: Perform;
}

/** The state of one call while it is decided: its events, and the rules that match them. A rewrite replaces both. */
export class Evaluation {
  readonly call: Call;
  readonly rules: Rule[];
  readonly perform: Perform;
  /** When the reply must be out, as `Date.now()` counts. */
  readonly deadline: number;
  event!: Omit<AnyEvent, 'name'>;
  matches: Match[] = [];
  /** Why the payload could not be decoded. */
  failure: unknown;
  matcher!: Matcher;
  private readonly installed: Installed;
  /** The codec of the program that made the call. */
  private readonly codec: Codec;

  constructor(installed: Installed, codec: Codec, rules: Rule[], call: Call) {
    this.installed = installed;
    this.codec = codec;
    this.rules = rules;
    this.call = call;
    this.perform = installed.perform;
    this.deadline = Date.now() + (installed.policy.deadlines[call.hostEvent] ?? 0) * 1000;
  }

  readonly analysis = (): ShellAnalysis => this.matcher.analysis();

  /** Decodes the payload, and matches every rule against it. */
  read(payload: JsonObject | Error): Match[] {
    const { policy, folder, codec: own } = this.installed;
    const raw = payload instanceof Error ? {} : payload;
    const origin = this.codec.origin(raw);
    const cwd = resolvePath(this.call.cwd, origin.cwd);
    const launchFolder = resolvePath(cwd, this.call.env[own.launchFolderVariable ?? ''] ?? '');
    const roots = findRoots(policy.root && resolvePath(folder, policy.root), launchFolder, cwd);
    this.event = { host: this.codec.host, ...origin, cwd, root: roots[0], raw };
    this.matcher = new Matcher(this.event, roots, this.call.home);
    try {
      if (payload instanceof Error) throw payload;
      this.decode(raw);
    } catch (error) {
      this.failure = error;
    }
    return this.matches;
  }

  /** From here on the call has other arguments. Throws when they do not fit the tool. */
  rewrite(input: unknown): void {
    this.decode(this.codec.withInput(this.event.raw, input));
  }

  effectsFor(rule: Rule): readonly Effect[] {
    return effectsOf(this.codec, rule.event, this.call.hostEvent);
  }

  taskFor({ rule, event, subjects }: Match, timeoutMs: number): Task {
    const { folder, codec } = this.installed;
    const hookFolder = resolvePath(folder, rule.folder ?? '.');
    return { rule, event, subjects, call: this.call, host: codec.host, folder, hookFolder, timeoutMs };
  }

  /** The host's own form of a decision's value. Throws when it has none. */
  valueOf(decision: AnyDecision, { tool, raw }: AnyEvent): unknown {
    if (decision.kind === 'replace-output') return this.codec.shapeOutput(raw, decision.text);
    if (decision.kind === 'rewrite') {
      if ('input' in decision.change) return decision.change.input;
      if (tool) return this.codec.changeInput(tool, decision.change);
      throw new Error('on a native event, use rewrite({ input })');
    }
    if (decision.kind !== 'reply') return undefined;
    const problem = this.codec.native.problemWith(this.call.hostEvent, decision.reply);
    if (problem) throw new Error(problem);
    return decision.reply;
  }

  /** A host event can carry one portable event, and itself as a native one. */
  private decode(raw: JsonObject): void {
    const { host, sessionId, agent, cwd, root } = this.event;
    const shared = { host, sessionId, cwd, ...(agent && { agent }), root, raw };
    const events = new Map<string, AnyEvent>();
    for (const name of new Set(this.rules.map(({ event }) => event))) {
      const own = isNativeEvent(name)
        ? { ...(this.codec.isContinued(raw) && { continued: true }) }
        : this.codec.decode(name as EventName, raw, { cwd, home: this.call.home });
      if (own) events.set(name, { name, ...shared, ...own });
    }
    const decoded = [...events.values()];
    this.event = decoded.find(({ name }) => !isNativeEvent(name)) ?? decoded[0] ?? shared;
    this.matcher = new Matcher(this.event, this.matcher.roots, this.call.home);
    this.matches = this.matcher.match(this.rules, events);
  }
}
