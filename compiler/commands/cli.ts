#!/usr/bin/env node
import { mkdirSync } from 'node:fs';
import { loadCached, saveCaches } from '../entries/code-cache.ts';

const [, , word = ''] = process.argv;
// In the package itself, because a command that reports must leave the repo and the home alone.
const cacheFolder = `${__dirname}/../.cache/code/${/^[a-z]{3,9}$/.test(word) ? word : 'help'}`;

process.on('exit', () => saveCaches((folder) => mkdirSync(folder, { recursive: true, mode: 0o700 })));
(loadCached(`${__dirname}/program.cjs`, cacheFolder, require) as typeof import('./program.ts')).main();
