// Writes the files that are derived from the source: JSON Schemas, and the tables in the docs.
import { writeFileSync } from 'node:fs';
import { generatedFiles } from './generate/index.ts';

for (const [path, content] of await generatedFiles()) writeFileSync(path, content);
