import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

/** A remembered fingerprint at which the tests need not run. */
export class Mark {
  private readonly file: string;

  constructor(state: string, name: string) {
    this.file = join(state, name);
  }

  exists(): boolean {
    return existsSync(this.file);
  }

  isAt(fingerprint: string | undefined): boolean {
    return this.exists() && readFileSync(this.file, 'utf8') === fingerprint;
  }

  /** Without a fingerprint the mark stays, and matches nothing. */
  set(fingerprint = ''): void {
    writeFileSync(this.file, fingerprint, { mode: 0o600 });
  }
}

export const lastPass = (state: string): Mark => new Mark(state, 'passed');

export const sessionStart = (state: string, sessionId: string): Mark =>
  new Mark(state, `session-${sessionId.replace(/[^\w-]/g, '_').slice(0, 100)}`);

export function forgetOldSessions(state: string): void {
  for (const name of readdirSync(state).filter((one) => one.startsWith('session-'))) {
    const file = join(state, name);
    if (Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > KEEP_MS) rmSync(file, { force: true });
  }
}
