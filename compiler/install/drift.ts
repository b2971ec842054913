import { actionOf } from './change.ts';
import type { Place } from './places.ts';
import { planInstall } from './plan.ts';

/** A file that `install` would change. */
export interface Drift {
  /** Absolute. */
  path: string;
  action: 'create' | 'update' | 'delete';
  /** Belongs to this clone only, so `install --check` ignores it. */
  personal: boolean;
}

/** Writes nothing. Throws a `Refusal` where `install` would, such as for a config that its host rejects. */
export const driftOf = (places: Place[]): Drift[] =>
  places
    .flatMap(({ target, goal }) => planInstall(target, goal).changes)
    .map((change) => ({ path: change.path, action: actionOf(change), personal: change.kind === 'personal' }));
