// npm run bench [-- calls|memory|commands] [--calls FILE]
// It runs as a bundle: under tsx, this process would be so large that forking it took longer than a hook does.
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { inPackage } from '../../compiler/package.ts';
import { benchCalls } from './calls.ts';
import { benchCommands } from './commands.ts';
import type { ToolCall } from './hosts.ts';
import { benchMemory } from './memory.ts';
import { PEERS } from './workspace.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { calls: { type: 'string' } } });
const file =
  values.calls ?? positionals.find((word) => word.endsWith('.jsonl')) ?? inPackage('scripts/bench/mix.jsonl');
const traffic: ToolCall[] = readFileSync(resolve(process.env.INIT_CWD ?? '.', file), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const parts = { calls: benchCalls, memory: benchMemory, commands: benchCommands };
const asked = Object.entries(parts).filter(([name]) => positionals.includes(name));
const peers = Object.entries(PEERS).map((peer) => peer.join(' '));

console.log(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} cores of ${cpus()[0]?.model}; ${peers.join(', ')}; ${traffic.length} calls.\n`,
);
for (const [, bench] of asked.length > 0 ? asked : Object.entries(parts)) bench(traffic);
