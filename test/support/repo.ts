import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { scratchFolder } from './scratch.ts';
import { askWorker } from './worker.ts';

export const CLI = resolve('lib/cli.cjs');
export const HOST_NAMES = ['copilot', 'claude', 'codex'];

/** These end their process themselves, or clean up when it ends. */
const NEED_A_PROCESS = ['explain', 'test', 'verify'];

const withOutput = ({ status, stdout, stderr }) => ({ status, stdout, stderr, output: stdout + stderr });

const inputOf = (payload) =>
  typeof payload === 'string' || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload);

/** How each host starts a handler. */
const SHELLS = {
  claude: ['/bin/sh', '-c'],
  codex: ['/bin/bash', '-c'],
  copilot: ['/bin/bash', '--norc', '--noprofile', '-c'],
};

/** A scratch repo with a home of its own, removed after the test file. */
export class Repo {
  constructor(files = {}, name = 'repo') {
    const scratch = scratchFolder();
    this.root = join(scratch, name);
    this.home = join(scratch, 'home');
    this.env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1', HOOKC_RESIDENT: 'off' };
    mkdirSync(this.home);
    this.write({ '.git/HEAD': 'ref: refs/heads/main\n', '.git/objects/.keep': '', '.git/refs/.keep': '', ...files });
  }

  path(relative) {
    return resolve(this.root, relative);
  }

  write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      writeFileSync(this.path(path), content);
    }
    return this;
  }

  read(path) {
    return readFileSync(this.path(path), 'utf8');
  }

  has(path) {
    return existsSync(this.path(path));
  }

  /** Runs the built CLI in the worker, unless the command or one of Node's own variables needs a new process. */
  hookc(...args) {
    const needsProcess = NEED_A_PROCESS.includes(args[0]) || Object.keys(this.env).some((name) => /^NODE_/.test(name));
    if (needsProcess) return Repo.prototype.hookcProcess.apply(this, args);
    return withOutput(askWorker({ args, cwd: this.root, env: this.env }));
  }

  hookcProcess(...args) {
    return withOutput(spawnSync(process.execPath, [CLI, ...args], { cwd: this.root, env: this.env, encoding: 'utf8' }));
  }

  /** Builds, and copies each host's folder of dist/ into the repo. */
  buildAndCopy() {
    const { status, output } = this.hookc('build');
    if (status !== 0) throw new Error(output);
    for (const host of HOST_NAMES.filter((name) => this.has(`dist/${name}`)))
      cpSync(this.path(`dist/${host}`), this.root, { recursive: true });
    return this;
  }

  /** The handlers that a host would find in the repo for one of its events. */
  handlers(host, event) {
    const inCopilot = this.has('.github/hooks')
      ? readdirSync(this.path('.github/hooks')).map((name) => `.github/hooks/${name}`)
      : [];
    const configs = { claude: ['.claude/settings.json'], codex: ['.codex/hooks.json'], copilot: inCopilot }[host];
    return configs
      .filter((path) => path.endsWith('.json') && this.has(path))
      .flatMap((path) => JSON.parse(this.read(path).trim()).hooks?.[event] ?? [])
      .flatMap((entry) => entry.hooks ?? entry);
  }

  /** The arguments and options with which a host would spawn a handler. */
  spawning(host, handler, { cwd = '.', env = {}, shell = SHELLS[host] } = {}) {
    const command = host === 'copilot' ? handler.bash : handler.command;
    const folder = this.path(host === 'copilot' ? (handler.cwd ?? '.') : cwd);
    return [
      shell[0],
      [...shell.slice(1), command],
      { cwd: folder, env: { ...this.env, CLAUDE_PROJECT_DIR: this.path(cwd), ...env } },
    ];
  }

  /** Runs the host's first handler for an event. An object is sent as JSON; anything else as it is. */
  fire(host, event, payload, options = {}) {
    const [program, args, where] = this.spawning(host, options.handler ?? this.handlers(host, event)[0], options);
    return readReply(
      spawnSync(program, args, { ...where, input: inputOf(payload), encoding: 'utf8', maxBuffer: 1 << 26 }),
    );
  }

  /** Like `fire`, for a launcher at the repo's root, but the worker answers in its place. Background rules are waited for. */
  answer(host, event, payload, options = {}) {
    const [, args, { cwd, env }] = this.spawning(host, this.handlers(host, event)[0], options);
    const [, folder] = new RegExp(`hookc (\\S+) ${host} ${event} '`).exec(args.at(-1));
    const input = String(inputOf(payload));
    return readReply(askWorker({ host, event, folder: this.path(folder), cwd, env: { ...env, PWD: cwd }, input }));
  }
}

/** What a host would make of a handler's output. It throws unless stdout is empty or JSON. */
export function readReply({ status, stdout, stderr }) {
  const lines = stdout
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const reply = lines.find(({ type }) => type !== 'progress') ?? {};
  const own = { ...reply, ...reply.hookSpecificOutput };
  const permission = own.decision?.behavior ? own.decision : reply;
  const blocked = reply.decision === 'block' ? 'deny' : undefined;
  const decision = (own.updatedInput ? undefined : own.permissionDecision) ?? permission.behavior ?? blocked ?? 'pass';
  return {
    status,
    stdout,
    stderr,
    reply,
    decision,
    reason: own.permissionDecisionReason ?? permission.message ?? reply.reason ?? '',
    context: own.additionalContext ?? '',
    notice: reply.systemMessage ?? lines.find(({ type }) => type === 'progress')?.message ?? '',
  };
}
