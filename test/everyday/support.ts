import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { HOST_EVENTS } from '../support/payloads.ts';
import { Repo } from '../support/repo.ts';

/** A scratch repo with bundled hooks installed. `hooks` is that part of hookc.yaml. */
export class HookedRepo extends Repo {
  constructor(hooks, files = {}, name = 'repo') {
    super({ 'hookc.yaml': JSON.stringify({ source: 'agent-hooks', hooks }), 'agent-hooks/.keep': '', ...files }, name);
    this.env.HOOKC_BACKGROUND = 'wait';
    this.git('init', '--quiet');
    const { status, output } = this.hookc('install');
    if (status !== 0) throw new Error(output);
  }

  git(...args) {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    return execFileSync('git', [...identity, ...args], { cwd: this.root, env: this.env, encoding: 'utf8' });
  }

  commit(message = 'Start') {
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this;
  }

  /** Plays a portable event. Only a real launcher leaves background rules running after its reply. */
  on(host, event, payload, options) {
    return this[this.env.HOOKC_BACKGROUND === 'wait' ? 'answer' : 'fire'](
      host,
      HOST_EVENTS[event][host],
      payload,
      options,
    );
  }

  /** The hook's private folder, once there is one. */
  state(hook) {
    const repos = join(this.home, '.local/state/hookc/repos');
    const names = existsSync(repos) ? readdirSync(repos) : [];
    return names.map((name) => join(repos, name, 'hooks', hook)).find(existsSync);
  }

  /** Puts a shell script at `path` that adds its arguments to `calls`, then does `rest`. */
  standIn(path, rest = '') {
    const record = `printf '%s\\0' "\${0##*/}" "$@" >> "$HOME/calls"; printf '\\1' >> "$HOME/calls"`;
    this.write({ [path]: `#!/bin/sh\n${record}\n${rest}\n` });
    chmodSync(this.path(path), 0o755);
    return this;
  }

  /** Puts a stand-in ahead of the real program of that name. */
  onPath(name, rest = '') {
    this.env.PATH = `${this.home}/bin:${process.env.PATH}`;
    return this.standIn(`${this.home}/bin/${name}`, rest);
  }

  /** The stand-ins' argument lists since the last look. */
  takeCalls() {
    const file = `${this.home}/calls`;
    const text = this.has(file) ? this.read(file) : '';
    this.write({ [file]: '' });
    return text
      .split('\0\x01')
      .filter(Boolean)
      .map((call) => call.split('\0'));
  }
}

/** A hook of the repo's own, as files. */
export const ownHook = (name, rules) => ({
  [`agent-hooks/${name}/hook.yaml`]: JSON.stringify({ name, description: 'For a test.', rules }),
});

/** The payload that follows a call. */
export function after(host, call, ok = true) {
  if (host !== 'copilot') return { ...call, ...(ok ? { tool_response: 'Done' } : { error: 'Failed' }) };
  return { ...call, toolResult: { resultType: ok ? 'success' : 'failure', textResultForLlm: 'Done' } };
}

export const patchCall = (call, ...lines) => ({
  ...call,
  tool_name: 'apply_patch',
  tool_input: { command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') },
});
