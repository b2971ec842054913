import { readFileSync, writeFileSync } from 'node:fs';
import type { CommandResult, ScriptContext } from 'hookc';
import type { Invocation } from './formatters.ts';

/** `run` keeps this much of a program's output, so anything as long may have lost its start. */
const KEPT_OUTPUT = 1024 * 1024;
const env = { RUSTUP_AUTO_INSTALL: '0' };

/** rustup has a stand-in for rustfmt even where the component is missing. */
export const hasRustfmt = async ({ argv, cwd }: Invocation, run: ScriptContext['run']): Promise<boolean> =>
  (await run([...argv, '--version'], { cwd, env })).code === 0;

/** Given a path, rustfmt also rewrites the modules that the file declares, so the text goes through stdin. */
export async function formatRust(
  { argv, cwd }: Invocation,
  file: string,
  run: ScriptContext['run'],
): Promise<CommandResult | undefined> {
  // Only a run by path knows whether the config ignores the file.
  const untidy = await run([...argv, '--check', '--files-with-diff', file], { cwd, env });
  const answered = untidy.code === 0 || untidy.stdout !== '';
  if (answered && !untidy.stdout.includes(file)) return undefined;
  const result = await run(argv, { cwd, env, input: readFileSync(file, 'utf8') });
  if (result.code !== 0) return { ...result, output: result.stderr.replaceAll('<stdin>', () => file) };
  if (result.stdout && result.stdout.length < KEPT_OUTPUT) writeFileSync(file, result.stdout);
  return result;
}
