import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };

/** Each is a module in `commands/`, loaded only when it is asked for. */
export const COMMANDS: Record<string, string> = {
  add: 'switch hooks on in this repo, and install them',
  remove: 'switch hooks off, and take them out',
  install: "make the hosts' files match hookc.yaml",
  uninstall: 'take out all that hookc installed',
  list: 'show which hooks exist and which are on',
  new: 'scaffold a working hook with tests',
  import: "turn the hosts' hand-written hook configs into hooks",
  validate: 'check hooks, and report every problem',
  build: 'compile hooks into dist/: files to copy, plugins and a marketplace',
  test: "run each hook's tests through the compiled output, for every host",
  explain: 'show how a command or path is understood, and which rule decides',
  verify: 'prove the installed hooks on the real host programs',
  doctor: 'find out why a hook is not firing',
  log: 'show recent denials, warnings and errors',
};

interface CommandModule {
  /** Adds the arguments, options and action. An action sets `process.exitCode = 1` for findings, or throws a `Refusal`. */
  define(command: Command): void;
}

/** Every command is listed, but only those among `asked` are defined in full. */
export async function createProgram(asked: string[]): Promise<Command> {
  const program = new Command('hookc')
    .description('Write a coding-agent hook once; run it on GitHub Copilot, Claude Code and Codex.')
    .version(manifest.version)
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (asked.includes(name)) ((await import(`./commands/${name}.ts`)) as CommandModule).define(command);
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
