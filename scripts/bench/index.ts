// npm run bench [-- calls|commands] [--rounds N]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { benchCalls } from './calls.ts';
import { benchCommands } from './commands.ts';
import { PEERS } from './workspace.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '80' } },
});
const [only] = positionals;
const peers = Object.entries(PEERS).map((peer) => peer.join(' '));

console.log(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} cores of ${cpus()[0]?.model}; ${peers.join(', ')}.\n`,
);
if (only !== 'commands') benchCalls(Number(values.rounds));
if (only !== 'calls') benchCommands(Number(values.rounds));
