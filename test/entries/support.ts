import { execFileSync, spawn } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { listResidents } from '../../compiler/entries/resident/folder.ts';
import { hookFiles } from '../support/hooks.ts';
import { HOST_EVENTS, shellCall } from '../support/payloads.ts';
import { HOST_NAMES, Repo, readReply } from '../support/repo.ts';

/** A repo with hooks installed, whose calls go through the real launchers. Like a host, it reads their text once. */
export class Session extends Repo {
  constructor(hooks, files = {}) {
    const sources = Object.entries(hooks).map(([name, hook]) => hookFiles(name, hook));
    super(Object.assign({}, files, ...sources));
    // Counts the starts of a one-shot process.
    this.write({
      '../bin/node': `#!/bin/sh\n[ "$2" = --start-resident ] || echo >>"${this.home}/starts"\nexec "${process.execPath}" "$@"\n`,
    });
    chmodSync(this.path('../bin/node'), 0o755);
    this.env = { PATH: `${this.path('../bin')}:${process.env.PATH}`, HOME: this.home };
    this.install();
    this.launchers = Object.fromEntries(
      HOST_NAMES.map((host) => [host, this.handlers(host, HOST_EVENTS['before-tool'][host])[0]]),
    );
  }

  install() {
    const { status, output } = this.hookc('install');
    if (status !== 0) throw new Error(output);
  }

  git(...args) {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    const env = { ...this.env, GIT_CONFIG_NOSYSTEM: '1' };
    return execFileSync('git', [...identity, ...args], { cwd: this.root, env, encoding: 'utf8', stdio: 'pipe' });
  }

  get starts() {
    return this.has(`${this.home}/starts`) ? this.read(`${this.home}/starts`).length : 0;
  }

  get residents() {
    return listResidents(`${this.home}/.local/state/hookc`).filter(({ pid }) => pid);
  }

  /** Starts a host's before-tool launcher. `reply` settles when it has ended and closed its pipes. */
  begin(host, options = {}) {
    const [program, args, where] = this.spawning(host, options.handler ?? this.launchers[host], options);
    const child = spawn(program, args, { ...where, detached: true });
    const streams = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        streams[name] += text;
      });
    }
    child.stdin.on('error', () => {});
    const ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...streams })));
    return { child, ended, reply: () => ended.then(readReply) };
  }

  send(host, payload, options) {
    const call = this.begin(host, options);
    call.child.stdin.end(typeof payload === 'string' ? payload : JSON.stringify(payload));
    return call;
  }

  shell(host, command, { session, ...options } = {}) {
    const ids = session && { [host === 'copilot' ? 'sessionId' : 'session_id']: session };
    return this.send(host, { ...shellCall(host, this.root, command), ...ids }, options).reply();
  }

  /** Makes a first call, and waits until the resident that it starts offers itself. */
  async withResident() {
    await this.shell('claude', 'true');
    await vi.waitFor(() => expect(this.residents).toHaveLength(1), 20_000);
    return this.residents[0];
  }
}

/** A zombie has ended too: in a container nobody may collect it. */
export const hasEnded = (pid) => vi.waitFor(() => expect(spawnState(pid)).toMatch(/^(?:Z|$)/), 10_000);

function spawnState(pid) {
  try {
    return execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).trim();
  } catch {
    return '';
  }
}
