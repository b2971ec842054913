import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { repoRuntimeFolder } from '../emit/destination.ts';
import { readTextIfPresent } from '../install/disk.ts';
import { inPackage } from '../package.ts';
import { LOG_FILE, type LogRecord } from '../runtime/log.ts';
import { relativeTo } from '../runtime/paths.ts';
import { CANNOT_START_PREFIX, repoStateFolder, stateFolder } from '../runtime/state.ts';
import type { Handler } from './stage.ts';
import { makeRepo, writeFileIn } from './stage.ts';
import { type Place, pathIn, shellWord } from './swap.ts';
import type { Trial } from './trials.ts';

const TIME_LIMIT_MS = 60_000;
const PERMISSION_FLAG = process.allowedNodeEnvironmentFlags.has('--permission')
  ? '--permission'
  : '--experimental-permission';
/** The exit code that blocks in every hook protocol. */
const FAILING_EXIT = 2;

const linesOf = <T>(file: string): T[] =>
  (readTextIfPresent(file) ?? '')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Whether a program has to fail for the hook to decide as its test expects. */
const expectsFailure = ({ event, test }: Trial): boolean =>
  test?.expect === 'deny' || test?.expect === 'warn' || (test?.expect === 'context' && event === 'after-tool');

/** One trial's copy of the installed hook files, where they run contained. No host ever looks in it. */
export class Rehearsal implements Place {
  readonly repo: string;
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
    this.repo = join(folder, 'repo');
    this.home = join(folder, 'home');
  }

  /** What the rules that applied said. */
  records(): LogRecord[] {
    return linesOf(join(repoStateFolder(this.repo, stateFolder({ HOME: this.home })), LOG_FILE));
  }

  /** The programs and other effects that the hooks asked for and did not get. */
  withheld(): string[] {
    return [...new Set(linesOf<string>(join(this.folder, 'withheld')))];
  }

  couldNotStart(): boolean {
    const markOf = ({ host, event }: Handler): string => `${CANNOT_START_PREFIX}${host.name}.${event}`;
    return this.started.some((handler) => existsSync(join(stateFolder({ HOME: this.home }), markOf(handler))));
  }

  private writeFixtures(): void {
    const { event, test } = this.trial;
    const written = event === 'after-tool' && test?.write ? { [test.write]: test.content ?? '' } : {};
    for (const [name, content] of Object.entries({ ...written, ...test?.files })) {
      const path = pathIn(this, name);
      if ([this.repo, this.home].some((folder) => relativeTo(folder, path))) writeFileIn(path, content);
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

  private prepare({ host }: Handler): void {
    if (this.started.length === 0) {
      makeRepo(this.repo);
      mkdirSync(join(this.home, 'tmp'), { recursive: true });
      this.writeFixtures();
      this.writeNode();
    }
    const [installed, copy] = [join(this.original, repoRuntimeFolder(host)), join(this.repo, repoRuntimeFolder(host))];
    const isCopied = this.started.some((other) => other.host === host);
    if (!isCopied && existsSync(installed)) cpSync(installed, copy, { recursive: true, dereference: true });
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
      cwd: this.repo,
      env,
      timeout: TIME_LIMIT_MS,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    // A pre-check may be done before it has read everything.
    child.stdin.on('error', () => {}).end(payload);
    return (await Promise.all([text(child.stdout), once(child, 'exit')]))[0];
  }
}
