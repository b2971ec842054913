import { changeInput } from '../hosts/kit/tools.ts';
import type { AnyEvent, Codec } from '../model/codec.ts';
import type { Effect } from '../model/decisions.ts';
import type { EventBase, EventName } from '../model/event.ts';
import { isNativeEvent, type Plan, type Rule } from '../model/policy.ts';
import type { JsonObject } from '../model/values.ts';
import { resolvePath } from '../support/portable-paths.ts';
import type { Answer, Services } from './actions/task.ts';
import type { Hearing } from './judge.ts';
import { findRoots } from './root.ts';

/** A plan where it is installed. */
export interface Dispatcher {
  plan: Plan;
  codec: Codec;
  services: Services;
  /** The runtime's folder. */
  folder: string;
}

export function effectsOf(codec: Codec, event: string, hostEvent: string): readonly Effect[] {
  return isNativeEvent(event)
    ? codec.native.effects(hostEvent)
    : (codec.capabilities[event as EventName][hostEvent] ?? []);
}

/** One payload from a host, read as the events that the plan's rules listen to. */
export class Firing implements Hearing {
  readonly services: Services;
  readonly folder: string;
  readonly codec: Codec;
  readonly roots: [string, ...string[]];
  readonly deadline: number;
  /** What all of its events share. */
  readonly base: Omit<EventBase<string>, 'name'>;
  private readonly plan: Plan;
  private events = new Map<string, AnyEvent | undefined>();

  constructor({ plan, codec, services, folder }: Dispatcher, payload: JsonObject) {
    this.plan = plan;
    this.services = services;
    this.folder = folder;
    this.codec = codec.guestFor?.(payload) ?? codec;
    this.deadline = Date.now() + plan.deadline * 1000;
    const origin = this.codec.origin(payload);
    const cwd = resolvePath(resolvePath('/', process.cwd()), origin.cwd);
    const launchFolder = resolvePath(cwd, process.env[codec.launchFolderVariable ?? ''] ?? '');
    this.roots = findRoots(plan.root && resolvePath(folder, plan.root), launchFolder, cwd);
    this.base = { host: this.codec.host, ...origin, cwd, root: this.roots[0], raw: payload };
  }

  /** Throws when the payload is not what the event promises. */
  decode(raw: JsonObject = this.base.raw): void {
    const eventNamed = (name: string): AnyEvent | undefined => {
      const own = isNativeEvent(name)
        ? { ...(raw.stop_hook_active === true && { continued: true }) }
        : this.codec.decode(name as EventName, raw, this.base.cwd);
      return own && { name, ...this.base, raw, ...own };
    };
    const names = new Set(this.plan.rules.map(({ event }) => event));
    this.events = new Map([...names].map((name) => [name, eventNamed(name)]));
  }

  eventFor(rule: Rule): AnyEvent | undefined {
    return this.events.get(rule.event);
  }

  effectsFor(rule: Rule): readonly Effect[] {
    return effectsOf(this.codec, rule.event, this.plan.event);
  }

  valueOf(answer: Answer, event: AnyEvent): unknown {
    if (answer.kind === 'replace-output') return this.codec.shapeOutput(event.raw, answer.text);
    if (answer.kind === 'rewrite') {
      if (event.tool) return changeInput(this.codec.tools, event.tool, answer.change);
      if ('input' in answer.change) return answer.change.input;
      throw new Error('on a native event, use rewrite({ input })');
    }
    if (answer.kind !== 'reply') return undefined;
    const problem = this.codec.native.problemWith(this.plan.event, answer.reply);
    if (problem) throw new Error(problem);
    return answer.reply;
  }

  rewrite(input: unknown): void {
    this.decode(this.codec.withInput(this.base.raw, input));
  }
}
