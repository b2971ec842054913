import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** A path inside hookc's own package. This file, and every built file that includes it, lies one folder down. */
export const inPackage = (...parts: string[]): string => join(fileURLToPath(new URL('..', import.meta.url)), ...parts);

export const BUNDLED_HOOKS = inPackage('src', 'hooks');
