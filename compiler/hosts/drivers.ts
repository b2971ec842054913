import type { Driver } from './driver.ts';
import { HOSTS } from './index.ts';

/** Apart from the hosts' other parts, so that only `verify` loads them. */
export const DRIVERS: readonly Driver[] = await Promise.all(
  HOSTS.map(async ({ name }) => (await import(`../hosts/${name}/driver.ts`)).driver),
);
