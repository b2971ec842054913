// The process behind worker.ts. It reads one request a line from descriptor 3, and answers on descriptor 4.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { callFor } from '../../compiler/engine/call.ts';
import { answer } from '../../compiler/entries/answer.ts';
import { runBackground } from '../../compiler/entries/background.ts';
import { openInstalled } from '../../compiler/entries/installed.ts';
import { ScriptPool } from '../../compiler/entries/scripts/pool.ts';
import { parsePayload } from '../../compiler/entries/stdio.ts';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { inPackage } from '../../compiler/package.ts';
import { readLine } from './lines.ts';

const CLI = inPackage('lib/cli.cjs');
const startCli = compileFunction(readFileSync(CLI, 'utf8'), ['require', '__filename'], { filename: CLI });
const pool = new ScriptPool(inPackage('lib/runtime/runtime.cjs'));

/** Gives a function that undoes what a run does to `process`: the CLI's libraries wrap its methods, and listen to it. */
function rememberProcess() {
  const { cwd, chdir, emit, reallyExit } = process;
  const listeners = () =>
    [process, process.stdout].flatMap((emitter) =>
      emitter.eventNames().flatMap((name) => emitter.listeners(name).map((listener) => ({ emitter, name, listener }))),
    );
  const before = new Set(listeners().map(({ listener }) => listener));
  return () => {
    for (const { emitter, name, listener } of listeners()) if (!before.has(listener)) emitter.off(name, listener);
    for (const key of Object.keys(process).filter((name) => name.startsWith('__signal_exit'))) delete process[key];
    Object.assign(process, { cwd, chdir, emit, reallyExit, exitCode: undefined });
  };
}

/** Evaluates the built CLI afresh, so that no run sees another's variables. Like a process, it ends once it is idle. */
async function hookc({ args, cwd, env }) {
  const restore = rememberProcess();
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
  process.chdir(cwd);
  process.argv = [process.execPath, CLI, ...args];
  const printed = { stdout: '', stderr: '' };
  for (const name of Object.keys(printed)) {
    process[name].write = (text) => {
      printed[name] += text;
      return true;
    };
  }
  process.on('uncaughtException', (error) => {
    printed.stderr += `${error.stack}\n`;
    process.exitCode = 1;
  });
  setImmediate(startCli, createRequire(CLI), CLI);
  await new Promise((resolve) => process.once('beforeExit', resolve));
  const status = process.exitCode ?? 0;
  restore();
  process.chdir('/');
  return { status, ...printed };
}

async function call({ host, event, folder, cwd, env, input }) {
  const engine = openInstalled(HOSTS, host, folder, pool.run);
  const { stdout, stderr, background } = await answer({ engine }, parsePayload(input), callFor(event, cwd, env), '');
  for (const task of background) await runBackground(task, engine.perform);
  return { status: 0, stdout, stderr };
}

async function serve() {
  for (let line = readLine(3); line; line = readLine(3)) {
    const request = JSON.parse(line);
    const response = await (request.args ? hookc(request) : call(request)).catch(({ stack }) => ({ failure: stack }));
    writeFileSync(4, `${JSON.stringify(response)}\n`);
  }
  process.exit();
}

serve();
