import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScriptContext } from 'hookc';

type Store = Pick<ScriptContext, 'state'>;

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

/** Marks only save runs, so a state folder that cannot be used must not keep the tests from running. */
function ifPossible<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** One remembered value, mostly a fingerprint at which the tests need not run. */
export class Mark {
  private readonly file: () => string;

  constructor(store: Store, name: string) {
    this.file = () => join(store.state, name);
  }

  get(): string | undefined {
    return ifPossible(() => readFileSync(this.file(), 'utf8'));
  }

  isAt(fingerprint: string | undefined): boolean {
    return fingerprint !== undefined && this.get() === fingerprint;
  }

  /** Without a value the mark stays, and matches nothing. */
  set(value = ''): void {
    ifPossible(() => writeFileSync(this.file(), value, { mode: 0o600 }));
  }
}

const sessionName = (id: string): string => `session-${id.replace(/[^\w-]/g, '_').slice(0, 100)}`;

export const lastPass = (store: Store): Mark => new Mark(store, 'passed');
export const lastGivingUp = (store: Store): Mark => new Mark(store, 'gave-up');
export const sessionStart = (store: Store, id: string): Mark => new Mark(store, sessionName(id));
export const failuresInTurn = (store: Store, id: string): Mark => new Mark(store, `${sessionName(id)}.failures`);

export function forgetOldSessions(store: Store): void {
  ifPossible(() => {
    for (const name of readdirSync(store.state).filter((one) => one.startsWith('session-'))) {
      const file = join(store.state, name);
      if (Date.now() - statSync(file).mtimeMs > KEEP_MS) rmSync(file);
    }
  });
}
