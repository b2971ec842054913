import { Command, CommanderError } from 'commander';
import { VERSION } from '../package.ts';

/** Each is loaded only when it is asked for. */
export const COMMANDS: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  add: ['switch hooks on in this repo, and install them', () => import('./add/index.ts')],
  remove: ['switch hooks off, and take them out', () => import('./remove.ts')],
  install: ["make the hosts' files match hookc.yaml", () => import('./install/index.ts')],
  uninstall: ['take out all that hookc installed', () => import('./uninstall.ts')],
  list: ['show which hooks exist and which are on', () => import('./list.ts')],
  new: ['scaffold a working hook with tests', () => import('./new/index.ts')],
  import: ["turn the hosts' hand-written hook configs into hooks", () => import('./import/index.ts')],
  validate: ['check hooks, and report every problem', () => import('./validate.ts')],
  build: ['compile hooks into dist/: files to copy, plugins and a marketplace', () => import('./build.ts')],
  test: ["run each hook's tests through the compiled output, for every host", () => import('./test.ts')],
  explain: ['show how a command or path is understood, and which rule decides', () => import('./explain/index.ts')],
  verify: ['prove the installed hooks on the real host programs', () => import('./verify/index.ts')],
  doctor: ['find out why a hook is not firing', () => import('./doctor/index.ts')],
  log: ['show recent denials, warnings and errors', () => import('./log/index.ts')],
};

interface CommandModule {
  /** Adds the arguments, options and action. An action sets `process.exitCode = 1` for findings, or throws a `Refusal`. */
  define(command: Command): void;
}

/** Every command is listed, but only those among `asked` are defined in full. */
export async function createProgram(asked: string[]): Promise<Command> {
  const program = new Command('hookc')
    .description('Write a coding-agent hook once; run it on GitHub Copilot, Claude Code and Codex.')
    .version(VERSION)
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (asked.includes(name)) (await load()).define(command);
  }
  return program;
}

export async function main(): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => process.exit());
  try {
    await (await createProgram(process.argv.slice(2))).parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else process.exitCode = (await import('./failure.ts')).reportFailure(error);
  }
}
