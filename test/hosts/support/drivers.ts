import { loadDrivers } from '../../../compiler/hosts/index.ts';

export const DRIVERS = await loadDrivers();
