import { portableEventOf } from '../model/codec.ts';
import { EVENT_NAMES, type EventName } from '../model/event.ts';
import { asList } from '../model/values.ts';
import { nearest } from '../support/suggest.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import type { Driver } from './kit/driver.ts';
import type { EventSpec } from './kit/event-table.ts';
import type { CommandHost, Host } from './kit/host.ts';

/** The one list of hosts. Everything else, the SDK's types and the runtime included, follows from it. */
const REGISTRY = [copilot, claude, codex] as const;

/** Each host, with the types of its name and events. */
export type RegisteredHost = (typeof REGISTRY)[number];

export const HOSTS: readonly Host[] = REGISTRY;
export const HOST_NAMES: readonly string[] = HOSTS.map(({ name }) => name);
export const COMMAND_HOSTS: readonly CommandHost[] = HOSTS.filter((host) => host.delivery === 'command-hooks');

/** The hosts of a `hosts:` key; all of them when it is absent. */
export const hostsNamed = (names: string | string[] | undefined): Host[] =>
  HOSTS.filter(({ name }) => names === undefined || asList(names).includes(name));

/** The portable event that some host calls by this name, or nearly so. */
export function portableNameFor(word: string): EventName | undefined {
  const meant = nearest(word, [...EVENT_NAMES, ...HOSTS.flatMap(({ codec }) => codec.native.eventNames)]) ?? '';
  return HOSTS.map((host) => portableEventOf(host.codec, meant)).find(Boolean);
}

/** The table's entry for a rule's `<host>:<name>` event. */
function specOf(event: string): EventSpec | undefined {
  const [name, own = ''] = event.split(':');
  return hostsNamed(name)[0]?.events[own];
}

/** The portable event that a rule's event carries; otherwise the event itself. */
export const portableOf = (event: string): string => specOf(event)?.carries ?? event;

/** Whether a denial of a rule's event makes the agent try again. */
export const mayLoop = (event: string): boolean => specOf(event)?.loops ?? /stop$/i.test(portableOf(event));

/** The drivers of the hosts that have one. */
export async function loadDrivers(): Promise<Driver[]> {
  const modules = await Promise.all(HOSTS.flatMap((host) => host.driver?.() ?? []));
  return modules.map(({ driver }) => driver);
}
