import { driver as claude } from './claude/driver.ts';
import { driver as codex } from './codex/driver.ts';
import { driver as copilot } from './copilot/driver.ts';
import type { Driver } from './kit/driver.ts';

/** Apart from the hosts' other parts, so that only the commands that start a host load them. */
export const DRIVERS: readonly Driver[] = [copilot, claude, codex];
