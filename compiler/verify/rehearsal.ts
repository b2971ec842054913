import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { repoRuntimeFolder } from '../emit/destination.ts';
import type { Place } from '../hosts/situation.ts';
import { readTextIfPresent } from '../install/disk.ts';
import { readLog, readStartFailures } from '../log/read.ts';
import { inPackage } from '../package.ts';
import type { LogRecord } from '../runtime/log.ts';
import { relativeTo } from '../runtime/paths.ts';
import { type Plan, planFile } from '../runtime/plan.ts';
import { stateFolder } from '../runtime/state.ts';
import { type Handler, makeRepo, writeFileIn } from './stage.ts';
import { shellWord } from './swap.ts';
import type { Trial } from './trials.ts';

export interface Withheld {
  /** A program's name, or "the network". */
  what: string;
  /** The path of the script that asked for it. */
  script?: string;
}

const TIME_LIMIT_MS = 60_000;
const PERMISSION_FLAG = process.allowedNodeEnvironmentFlags.has('--permission')
  ? '--permission'
  : '--experimental-permission';
/** The exit code that blocks in every hook protocol. */
const FAILING_EXIT = 2;

/** Whether a program has to fail for the hook to decide as its test expects. */
const expectsFailure = ({ event, test }: Trial): boolean =>
  test?.expect === 'deny' || test?.expect === 'warn' || (test?.expect === 'context' && event === 'after-tool');

/** One trial's copy of the installed hook files, where they run contained. No host ever looks in it. */
export class Rehearsal implements Place {
  readonly root: string;
  readonly home: string;
  /** The handlers that the host started for the trial. */
  readonly started: Handler[] = [];
  private readonly folder: string;
  private readonly trial: Trial;
  private readonly original: string;

  constructor(trial: Trial, folder: string, original: string) {
    this.trial = trial;
    this.folder = folder;
    this.original = original;
    this.root = join(folder, 'repo');
    this.home = join(folder, 'home');
  }

  /** What the rules that applied said. */
  records(): LogRecord[] {
    return this.started.length > 0 ? readLog(this.root, stateFolder({ HOME: this.home })).records : [];
  }

  /** The effects that were asked for and not carried out. Only a script in a process of its own is named. */
  withheld(): Withheld[] {
    const notes = readTextIfPresent(join(this.folder, 'withheld')) ?? '';
    return notes.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  }

  couldNotStart(): boolean {
    return readStartFailures(this.root, stateFolder({ HOME: this.home })).length > 0;
  }

  private writeFixtures(): void {
    const { event, test } = this.trial;
    const written = event === 'after-tool' && test?.write ? { [test.write]: test.content ?? 'text\n' } : {};
    for (const [name, content] of Object.entries({ ...written, ...test?.files })) {
      const path = name.startsWith('~/') ? join(this.home, name.slice(2)) : resolve(this.root, name);
      if ([this.root, this.home].some((folder) => relativeTo(folder, path))) writeFileIn(path, content);
    }
  }

  /** Launchers start `node` by name. */
  private writeNode(): void {
    const allowed = ['--allow-fs-read=*', `--allow-fs-write=${this.folder}/*`, '--allow-child-process'];
    const words = [
      process.execPath,
      PERMISSION_FLAG,
      ...allowed,
      '--no-warnings',
      '--require',
      inPackage('lib/verify/contain.cjs'),
    ];
    writeFileIn(join(this.folder, 'bin/node'), `#!/bin/sh\nexec ${words.map(shellWord).join(' ')} "$@"\n`);
    chmodSync(join(this.folder, 'bin/node'), 0o755);
  }

  /** Options that scripts and commands read can be changed in the plan. Those in conditions stay as installed. */
  private applyOptions({ host, event }: Handler): void {
    const { test, targets } = this.trial;
    const file = join(this.root, repoRuntimeFolder(host), planFile(host.name, event));
    try {
      const plan: Plan = JSON.parse(readFileSync(file, 'utf8'));
      for (const rule of plan.rules.filter(({ hook }) => hook === targets[0]?.hook.name)) {
        rule.options = { ...rule.options, ...test?.options };
      }
      writeFileSync(file, JSON.stringify(plan));
    } catch {
      // The runtime will find the plan broken too.
    }
  }

  private prepare(handler: Handler): void {
    if (this.started.length === 0) {
      makeRepo(this.root);
      mkdirSync(join(this.home, 'tmp'), { recursive: true });
      this.writeFixtures();
      this.writeNode();
    }
    const folder = repoRuntimeFolder(handler.host);
    if (this.started.some(({ host }) => host === handler.host) || !existsSync(join(this.original, folder))) return;
    // Through a link, a write would reach the user's own files.
    cpSync(join(this.original, folder), join(this.root, folder), { recursive: true, dereference: true });
    if (this.trial.test?.options) this.applyOptions(handler);
  }

  /** Runs a handler's real command in the shell that the host chose, and gives its stdout. */
  async run(handler: Handler, shell: string, hostEnv: NodeJS.ProcessEnv, payload: string): Promise<string> {
    this.prepare(handler);
    this.started.push(handler);
    const env = {
      ...hostEnv,
      HOME: this.home,
      TMPDIR: join(this.home, 'tmp'),
      PATH: `${join(this.folder, 'bin')}${delimiter}${hostEnv.PATH}`,
      HOOKC_LOG: 'all',
      HOOKC_VERIFY_WITHHELD: join(this.folder, 'withheld'),
      HOOKC_VERIFY_EXIT: String(expectsFailure(this.trial) ? FAILING_EXIT : 0),
    };
    const child = spawn(shell, ['-c', handler.command], {
      cwd: this.root,
      env,
      timeout: TIME_LIMIT_MS,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    // A pre-check may be done before it has read everything.
    child.stdin.on('error', () => {}).end(payload);
    return (await Promise.all([text(child.stdout), once(child, 'exit')]))[0];
  }
}
