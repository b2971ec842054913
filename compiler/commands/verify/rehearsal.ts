import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { repoRuntimeFolder } from '../../build/emit/destination.ts';
import type { LogRecord } from '../../engine/log.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { policyIn } from '../../install/policies.ts';
import type { OutputFile } from '../../model/output.ts';
import { formatPolicy } from '../../model/policy.ts';
import { policyFile } from '../../model/runtime.ts';
import { inPackage } from '../../package.ts';
import { readTextIfPresent } from '../../support/disk.ts';
import { exitSignal } from '../../support/exit.ts';
import { runProgram } from '../../support/programs.ts';
import { writeFiles } from '../../support/scratch.ts';
import { shellWord } from '../../support/text.ts';
import { prepareCall } from '../../testing/fire.ts';
import { makeStage, type Stage } from '../../testing/stage.ts';
import { readLog, readStartFailures } from '../log/read.ts';
import type { RelayedHandler } from './host-repo.ts';
import type { Containment, Withheld } from './programs/contain.ts';
import type { Trial } from './trials.ts';

const TIME_LIMIT_MS = 60_000;
const PERMISSION_FLAG = process.allowedNodeEnvironmentFlags.has('--permission')
  ? '--permission'
  : '--experimental-permission';
/** The exit code that blocks in every hook protocol. */
const FAILING_EXIT = 2;

/** What `install` left in the repo for a host's handlers to start. */
export function readInstalled(root: string, host: Host): OutputFile[] {
  const paths = fastGlob.sync(`${repoRuntimeFolder(host)}/**`, { cwd: root, dot: true });
  return paths.map((path) => ({ path, content: readFileSync(join(root, path)) }));
}

/** Whether a program has to fail for the hook to decide as its test expects. */
const expectsFailure = ({ event, test }: Trial): boolean =>
  test?.expect === 'deny' || test?.expect === 'warn' || (test?.expect === 'context' && event === 'after-tool');

/** Options that scripts and commands read are in the policy. Those in conditions stay as installed. */
function withOptions(file: OutputFile, { test, targets: [target] }: Trial): OutputFile {
  const isPolicy = target && file.path.endsWith(`/${policyFile(target.host.name)}`);
  const policy = isPolicy && test?.options && policyIn(file.content);
  if (!policy) return file;
  for (const rule of policy.rules.filter(({ hook }) => hook === target.hook.name))
    rule.options = { ...rule.options, ...test.options };
  return { ...file, content: formatPolicy(policy) };
}

/** One trial's copy of the installed hook files, where they run contained. No host ever looks in it. */
export class Rehearsal {
  readonly stage: Stage;
  /** How often the host started a handler for the trial. */
  starts = 0;
  private readonly bin: string;
  private readonly containment: Containment;

  constructor(trial: Trial, scratch: string, installed: OutputFile[]) {
    const { event, test } = trial;
    const files = installed.map((file) => withOptions(file, trial));
    this.stage = makeStage(scratch, files, { files: test?.files });
    prepareCall({ ...test, event }, this.stage);
    const folder = dirname(this.stage.root);
    const exit = expectsFailure(trial) ? FAILING_EXIT : 0;
    this.containment = { notes: join(folder, 'withheld'), exit, programs: test?.programs ?? {} };

    // Launchers start `node` by name.
    const allowed = ['--allow-fs-read=*', `--allow-fs-write=${scratch}/*`, '--allow-child-process'];
    const preload = ['--no-warnings', '--require', inPackage('lib/verify/contain.cjs')];
    const command = [process.execPath, PERMISSION_FLAG, ...allowed, ...preload].map(shellWord).join(' ');
    this.bin = join(folder, 'contained');
    writeFiles(this.bin, [{ path: 'node', content: `#!/bin/sh\nexec ${command} "$@"\n`, executable: true }]);
  }

  /** What the rules that applied said. */
  records(): LogRecord[] {
    return readLog(this.stage.root, this.stage.state).records;
  }

  withheld(): Withheld[] {
    const notes = readTextIfPresent(this.containment.notes) ?? '';
    return notes.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  }

  couldNotStart(): boolean {
    return readStartFailures(this.stage.root, this.stage.state).length > 0;
  }

  /** Runs a handler's real command in the shell that the host chose, and gives its stdout. */
  async run({ command }: RelayedHandler, shell: string, hostEnv: NodeJS.ProcessEnv, payload: string): Promise<string> {
    this.starts++;
    const { root, env: own } = this.stage;
    const contained = { PATH: this.bin + delimiter + own.PATH, HOOKC_VERIFY: JSON.stringify(this.containment) };
    const env = { ...hostEnv, ...own, ...contained };
    const options = { cwd: root, env, input: payload, timeoutMs: TIME_LIMIT_MS, signal: exitSignal };
    // A host, too, takes a handler that hangs to have said nothing.
    return (await runProgram([shell, '-c', command], options).catch(() => undefined))?.stdout ?? '';
  }
}
