import { appendFileSync, readFileSync } from 'node:fs';
import { callFor } from '../../engine/call.ts';
import { policyFile, RUNTIME_FILE, scriptsFile } from '../../model/runtime.ts';
import { parse } from '../../support/bash-parser.ts';
import { resolvePath } from '../../support/paths.ts';
import type { Environment } from '../../support/state.ts';
import { answer, type OpenFolder, withLastGood } from '../answer.ts';
import { runBackground } from '../background.ts';
import { openInstalled, type RuntimeHost, stampOf } from '../installed.ts';
import { ScriptPool } from '../scripts/pool.ts';
import { parsePayload } from '../stdio.ts';
import type { Serve } from './channel.ts';
import { FILES } from './folder.ts';

/** A file's stamp can miss a second change within one tick of the clock, so a newer file is read on every call. */
const SETTLED_MS = 100;

/** The variables in what the shell's `export -p` prints. */
function parseExports(text: string): Environment {
  const env: Environment = {};
  for (const { command } of parse(text).commands) {
    for (const item of command.type === 'Command' ? command.suffix : []) {
      if (item.type === 'Assignment' && item.value.type === 'Word') env[item.name] = item.value.value;
    }
  }
  return env;
}

/** Answers calls as a one-shot process would. It keeps only what it has checked against the disk on this call. */
export class Calls {
  /** The background rules that are still running. */
  readonly background = new Set<Promise<unknown>>();
  private readonly hosts: RuntimeHost[];
  private readonly runtimeFile: string;
  private readonly pool: ScriptPool;
  private readonly folders = new Map<string, { stamp: string; opened: OpenFolder }>();
  private exports = { text: '', env: {} as Environment };

  constructor(hosts: RuntimeHost[], runtimeFile: string) {
    this.hosts = hosts;
    this.runtimeFile = runtimeFile;
    this.pool = new ScriptPool(runtimeFile);
  }

  readonly serve: Serve = async ({ host, hostEvent, shell, folder, cwd, exports, payload: text }, signal) => {
    const payload = parsePayload(text);
    // More of it may be waiting on the caller's stdin.
    if (payload instanceof Error) return undefined;
    if (exports !== this.exports.text) this.exports = { text: exports, env: parseExports(exports) };
    const call = callFor(hostEvent, cwd, this.exports.env);
    const opened = this.open(resolvePath(cwd, folder), host);
    const answered = await answer(opened, payload, { ...call, signal }, shell);
    for (const task of answered.background) {
      const running = new Promise(setImmediate).then(() => runBackground({ ...task, call }, opened.engine.perform));
      this.background.add(running);
      void running.then(() => this.background.delete(running));
    }
    return answered;
  };

  private open(folder: string, host: string): OpenFolder {
    const key = `${folder}/${policyFile(host)}`;
    const stamps = [key, `${folder}/${scriptsFile(host)}`, `${folder}/${RUNTIME_FILE}`].map(stampOf);
    const known = this.folders.get(key);
    if (known?.stamp === stamps.join()) return known.opened;
    if (!readFileSync(`${folder}/${RUNTIME_FILE}`).equals(readFileSync(this.runtimeFile)))
      throw new Error('another runtime');
    const opened = withLastGood(openInstalled(this.hosts, host, folder, this.pool.run));
    const isSettled = stamps.every((stamp) => Date.now() - Number(stamp.split(' ').at(-1)) > SETTLED_MS);
    if (!known) appendFileSync(FILES.served, `${folder}\n`);
    this.folders.set(key, { stamp: isSettled ? stamps.join() : '', opened });
    return opened;
  }
}
