import type { Behaviour } from '../invocation.ts';
import { Table } from '../table.ts';
import { BUILTINS } from './builtins.ts';
import { FINDERS } from './find.ts';
import { INTERPRETERS } from './interpreters.ts';
import { PRINTERS } from './printers.ts';
import { SEARCHES } from './searches.ts';
import { WRITERS } from './writers.ts';

export const BEHAVIOURS: Table<Behaviour> = new Table(BUILTINS, FINDERS, INTERPRETERS, PRINTERS, SEARCHES, WRITERS);
