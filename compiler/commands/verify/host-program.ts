import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from 'cross-spawn';
import type { Driver, ProgramStart, Scene, Step } from '../../hosts/kit/driver.ts';
import { endTree } from '../../support/programs.ts';
import { type Heard, ScriptedModel } from './scripted-model.ts';

const TIME_LIMIT_MS = 120_000;

export interface ScriptedSession extends Scene {
  prompt?: string;
  steps?: Step[];
  env?: Record<string, string>;
}

export interface Ended {
  /** Null when the program was stopped at the time limit. */
  exitCode: number | null;
  /** All that it printed. */
  output: string;
}

export interface Transcript extends Ended {
  heard: Heard[];
}

/** What the model was told in answer to a step. Without one: in the first request of `agent`. */
export const heardAfter = ({ heard }: Transcript, step?: Step, agent: Heard['from'] = 'agent'): string =>
  heard
    .filter(({ from, after }) => after === step && (step || from === agent))
    .map(({ text }) => text)
    .join('\n');

export const lastWords = ({ output, exitCode }: Ended): string =>
  output.trim().split('\n').slice(-3).join(' ').slice(-400) || `it ended with ${exitCode ?? 'a timeout'}`;

/** A host's real program with a throwaway home. Of the user's environment it gets PATH alone. */
export class HostProgram {
  readonly driver: Driver;
  readonly home: string;
  readonly env: Record<string, string>;

  constructor(driver: Driver, home: string, env: Record<string, string> = {}) {
    this.driver = driver;
    this.home = home;
    mkdirSync(join(home, 'tmp'), { recursive: true });
    const own = { PATH: process.env.PATH ?? '', HOME: home, TMPDIR: join(home, 'tmp'), LANG: 'C.UTF-8' };
    this.env = { ...own, ...driver.env, ...env };
  }

  /** Starts the program in a process group of its own, so that a launcher and its binary end together. */
  start({ args, env }: ProgramStart, cwd: string): { child: ChildProcessWithoutNullStreams; ended: Promise<Ended> } {
    const options = { cwd, env: { ...this.env, ...env }, detached: true };
    const child = spawn(this.driver.program, args, options) as ChildProcessWithoutNullStreams;
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output += text;
      });
    }
    const end = (): void => endTree(child);
    const timer = setTimeout(end, TIME_LIMIT_MS);
    process.prependListener('exit', end);
    const ended = once(child, 'close')
      .then(([exitCode]) => ({ exitCode, output }))
      .finally(() => {
        clearTimeout(timer);
        process.off('exit', end);
      });
    return { child, ended };
  }

  command(args: string[], cwd: string = this.home, env: Record<string, string> = {}): Promise<Ended> {
    const { child, ended } = this.start({ args, env }, cwd);
    child.stdin.end();
    return ended;
  }

  async play({ prompt = 'Go.', steps = [], env, ...scene }: ScriptedSession): Promise<Transcript> {
    const model = new ScriptedModel(this.driver.model, steps, scene);
    try {
      const modelUrl = await model.listen();
      const launch = this.driver.launch({ ...scene, prompt, modelUrl });
      // The model is also the proxy, and forwards nothing.
      const proxy = { HTTP_PROXY: modelUrl, HTTPS_PROXY: modelUrl, NO_PROXY: '127.0.0.1' };
      const ended = await this.command(launch.args, scene.cwd, { ...proxy, ...launch.env, ...env });
      return { ...ended, heard: model.heard };
    } finally {
      model.close();
    }
  }
}
