import type { Behaviour } from '../call.ts';
import { byName } from '../programs/index.ts';
import { BUILTINS } from './builtins.ts';
import { FINDERS } from './find.ts';
import { PRINTERS } from './printers.ts';
import { SHELLS } from './shells.ts';
import { WRITERS } from './writers.ts';

export const BEHAVIOURS: Map<string, Behaviour> = byName(BUILTINS, FINDERS, PRINTERS, SHELLS, WRITERS);
