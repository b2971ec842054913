import type { Behaviour } from '../call.ts';
import { Table } from '../table.ts';
import { BUILTINS } from './builtins.ts';
import { FINDERS } from './find.ts';
import { INLINE_SCRIPTS } from './inline-scripts.ts';
import { PRINTERS } from './printers.ts';
import { SEARCHES } from './searches.ts';
import { SHELLS } from './shells.ts';
import { WRITERS } from './writers.ts';

export const BEHAVIOURS: Table<Behaviour> = new Table(
  BUILTINS,
  FINDERS,
  INLINE_SCRIPTS,
  PRINTERS,
  SEARCHES,
  SHELLS,
  WRITERS,
);
