import { EVENT_NAMES, type EventName } from '../model/event.ts';
import { isNativeEvent } from '../model/policy.ts';
import { asList } from '../model/values.ts';
import { nearest } from '../support/suggest.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import type { Host } from './kit/host.ts';

export const HOSTS: readonly Host[] = [copilot, claude, codex];
export const HOST_NAMES: readonly string[] = HOSTS.map(({ name }) => name);

/** The hosts of a `hosts:` key; all of them when it is absent. */
export const hostsNamed = (names: string | string[] | undefined): Host[] =>
  HOSTS.filter(({ name }) => names === undefined || asList(names).includes(name));

/** The portable event that one of a host's own events carries. */
export const portableEventOf = ({ codec }: Host, hostEvent: string): EventName | undefined =>
  EVENT_NAMES.find((name) => Object.hasOwn(codec.capabilities[name], hostEvent));

/** The portable event that some host calls by this name, or nearly so. */
export function portableNameFor(word: string): EventName | undefined {
  const meant = nearest(word, [...EVENT_NAMES, ...HOSTS.flatMap(({ codec }) => codec.native.eventNames)]) ?? '';
  return HOSTS.map((host) => portableEventOf(host, meant)).find(Boolean);
}

/** The host's own events that carry an event of a rule, the main one first. None for another host's native event. */
export function hostEventsFor(host: Host, event: string): string[] {
  if (!isNativeEvent(event)) return Object.keys(host.codec.capabilities[event as EventName]);
  return event.startsWith(`${host.name}:`) ? [event.slice(host.name.length + 1)] : [];
}
