import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { AnyEvent } from '../model/codec.ts';
import type { Rule } from '../model/policy.ts';
import { makePrivateFolder, removeOlderThan, shortName } from '../support/state.ts';

const KEEP_DAYS = 1;

type Stop = Omit<AnyEvent, 'name'>;

const countsFile = ({ host, sessionId, agent }: Stop, state: string): string =>
  `${state}/rounds/${shortName(`${host}-${sessionId}-${agent?.id ?? ''}`)}`;

function readCounts(file: string): Record<string, number> {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return {};
  }
}

/** A fresh stop starts every rule's count again. Counts of sessions long over go too. */
export function resetRounds(stop: Stop, state: string): void {
  removeOlderThan(`${state}/rounds`, KEEP_DAYS);
  try {
    rmSync(countsFile(stop, state), { force: true });
  } catch {
    // Nothing can have been counted there.
  }
}

/** Counts a refused stop; false once the rule has used up its rounds. */
export function spendRound(rule: Rule, stop: Stop, state: string): boolean {
  const file = countsFile(stop, state);
  const counts = readCounts(file);
  const key = `${rule.hook}/${rule.id}`;
  const spent = counts[key] ?? 0;
  if (spent >= (rule.rounds ?? 1)) return false;
  try {
    makePrivateFolder(`${state}/rounds`, state);
    writeFileSync(file, JSON.stringify({ ...counts, [key]: spent + 1 }));
    return true;
  } catch {
    // With nowhere to count, only the host's own flag can end the loop.
    return !stop.continued;
  }
}
