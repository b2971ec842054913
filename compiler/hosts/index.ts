import { portableEventOf } from '../model/codec.ts';
import { EVENT_NAMES, type EventName } from '../model/event.ts';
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

/** The portable event that some host calls by this name, or nearly so. */
export function portableNameFor(word: string): EventName | undefined {
  const meant = nearest(word, [...EVENT_NAMES, ...HOSTS.flatMap(({ codec }) => codec.native.eventNames)]) ?? '';
  return HOSTS.map((host) => portableEventOf(host.codec, meant)).find(Boolean);
}
