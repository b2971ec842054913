// What a host starts in place of hookc's handler: node relay.cjs <socket> <handler> <shell>
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import type { RelayedCall } from '../relay.ts';

const [, , socket = '', handler, shell = ''] = process.argv;
const call: RelayedCall = { handler: Number(handler), shell, env: process.env, payload: readFileSync(0, 'utf8') };
connect(socket).end(JSON.stringify(call)).pipe(process.stdout);
