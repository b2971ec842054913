import type { Command } from 'commander';
import { findProjectRoot, loadProject } from '../../build/load/project.ts';
import type { SampleInput } from '../../hosts/kit/situation.ts';
import { printJson } from '../../support/terminal.ts';
import { explain } from './explain.ts';
import { printExplanation } from './print.ts';

interface Options {
  powershell?: boolean;
  read?: string;
  write?: string;
  content?: string;
  prompt?: string;
  json?: boolean;
}

function inputOf(line: string | undefined, options: Options, command: Command): SampleInput {
  const { powershell, read, write, content, prompt } = options;
  if ([line, read, write, prompt].filter(Boolean).length !== 1)
    command.error("error: give one of: 'COMMAND', --read PATH, --write PATH, --prompt TEXT");
  if (content !== undefined && !write) command.error('error: --content goes with --write');
  if (powershell && !line) command.error('error: --powershell goes with a command');
  if (line) return powershell ? { powershell: line } : { shell: line };
  return write ? { write, content } : read ? { read } : { prompt };
}

async function run(line: string | undefined, options: Options, command: Command): Promise<void> {
  const input = inputOf(line, options, command);
  const explanation = await explain(loadProject(findProjectRoot(process.cwd())), input, process.cwd());
  if (options.json) printJson({ ok: true, ...explanation });
  else printExplanation(explanation);
  // A script may have left a timer running.
  process.stdout.write('', () => process.exit());
}

export function define(command: Command): void {
  command
    .argument('[command]', 'a command line, in quotes; it is never executed')
    .option('--powershell', 'the command is PowerShell (default: bash)')
    .option('--read <path>', 'explain reading this file')
    .option('--write <path>', 'explain writing this file')
    .option('--content <text>', 'the text that is written')
    .option('--prompt <text>', "explain a user's prompt")
    .option('--json', 'print the result as JSON')
    .action(run);
}
