import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What is remembered only saves runs, so a state folder that cannot be used must not keep the tests from running. */
export function ifPossible<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** One remembered value: a `topic` about a folder. */
export class Memory<Value> {
  private readonly file: () => string;

  constructor(stateFolder: () => string, topic: string, about = '') {
    const name = `${topic}-${createHash('sha256').update(about).digest('hex').slice(0, 16)}.json`;
    this.file = () => join(stateFolder(), name);
  }

  get(): Value | undefined {
    return ifPossible(() => JSON.parse(readFileSync(this.file(), 'utf8')));
  }

  set(value: Value): void {
    this.write(value, 'w');
  }

  /** Of parallel tool calls, only the first may decide. */
  setOnce(value: Value): void {
    this.write(value, 'wx');
  }

  private write(value: Value, flag: string): void {
    ifPossible(() => writeFileSync(this.file(), JSON.stringify(value), { mode: 0o600, flag }));
  }
}
