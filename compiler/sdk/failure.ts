import { stripVTControlCharacters } from 'node:util';
import type { CommandResult } from '../model/program.ts';
import { redactCredentials } from './secrets.ts';

/** Characters of a command's output that reach the agent. */
const MAX_QUOTED_OUTPUT = 8000;

/** A failed command in words for the agent: its name, its exit code and the end of its output, without colours or credentials. */
export function describeFailure(command: string, { code, output }: CommandResult): string {
  const plain = redactCredentials(stripVTControlCharacters(output)).trim();
  const end = plain.length > MAX_QUOTED_OUTPUT ? `…${plain.slice(-MAX_QUOTED_OUTPUT)}` : plain;
  return `\`${redactCredentials(command)}\` failed (${code === null ? 'killed' : `exit ${code}`})${end && `:\n${end}`}`;
}
