import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { AnyEvent } from '../model/codec.ts';
import type { Rule } from '../model/policy.ts';
import { makePrivateFolder, removeOlderThan, shortName, stateFolder } from '../support/state.ts';

const KEEP_DAYS = 1;

type Counts = Record<string, number>;

const roundsFolder = (): string => `${stateFolder()}/rounds`;
const countsFile = ({ host, sessionId, agent }: AnyEvent): string =>
  `${roundsFolder()}/${shortName(`${host}-${sessionId}-${agent?.id ?? ''}`)}`;

function readCounts(event: AnyEvent): Counts {
  try {
    return JSON.parse(readFileSync(countsFile(event), 'utf8'));
  } catch {
    return {};
  }
}

/** A fresh stop starts every rule's count again. Counts of sessions long over go too. */
export function resetRounds(event: AnyEvent): void {
  try {
    rmSync(countsFile(event), { force: true });
    removeOlderThan(roundsFolder(), KEEP_DAYS);
  } catch {
    // Nothing has been counted yet.
  }
}

export function spendRound(rule: Rule, event: AnyEvent): boolean {
  const counts = readCounts(event);
  const key = `${rule.hook}/${rule.id}`;
  const spent = counts[key] ?? 0;
  if (spent >= (rule.rounds ?? 1)) return false;
  try {
    makePrivateFolder(roundsFolder());
    writeFileSync(countsFile(event), JSON.stringify({ ...counts, [key]: spent + 1 }));
    return true;
  } catch {
    // With nowhere to count, only the host's own flag can end the loop.
    return !event.continued;
  }
}
