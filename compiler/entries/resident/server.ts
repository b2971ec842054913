import { constants, existsSync, openSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { EXIT, START_FILES } from '../../model/runtime.ts';
import { childProcess, isAlive, runProgram } from '../../support/programs.ts';
import type { RuntimeHost } from '../installed.ts';
import { Calls } from './calls.ts';
import { Channel, type Serve } from './channel.ts';
import { FILES, IDLE_MINUTES, removeResident } from './folder.ts';

const CHANNELS = 8;
const CHECK_MS = 1000;
/** After a call that has taken this much, a new resident starts small again. */
const MAX_RSS_BYTES = 200 * 1024 * 1024;
/** Stands for a host's name in the trial call, and names the file that run.sh reads in place of the offer. */
const TRIAL = 'trial';
/** More than a pipe holds. */
const TRIAL_PAYLOAD = `{${'x'.repeat(66_000)}}`;

const makePipes = (names: string[]): unknown => childProcess().execFileSync('mkfifo', ['-m', '600', ...names]);

/** Named pipes differ between systems, so callers come only after a round trip through run.sh has worked. */
async function passesTrial(runtimeFolder: string, parent: string): Promise<boolean> {
  const source = `k=$4 _hookc_parent=$5; . "$k/${START_FILES.sh}"`;
  const argv = ['/bin/sh', '-c', source, 'sh', '.', TRIAL, TRIAL, runtimeFolder, parent];
  const { code, stdout } = await runProgram(argv, {
    cwd: '.',
    env: process.env,
    input: TRIAL_PAYLOAD,
    timeoutMs: 10_000,
  });
  return code === EXIT.answered && stdout === `${TRIAL_PAYLOAD.length}\n`;
}

/** Serves one host's tool events until that host ends. Its working directory is its private folder. */
export async function serve(
  hosts: RuntimeHost[],
  runtimeFile: string,
  [parent = '', runtimeFolder = '']: string[],
): Promise<void> {
  const folder = dirname(runtimeFile);
  const calls = new Calls(hosts, runtimeFile);
  let lastCall = Date.now();
  const serveCall: Serve = async (request, signal) => {
    lastCall = Date.now();
    if (request.host !== TRIAL) return calls.serve(request, signal);
    return { stdout: String(request.payload.length), stderr: '', exit: EXIT.answered };
  };

  let opened = 0;
  const open = (count: number): Channel[] => {
    const names = Array.from({ length: count }, () => String(opened++));
    makePipes(names.flatMap((name) => [`${name}.in`, `${name}.out`]));
    return names.map((name) => new Channel(name, serveCall));
  };
  const offer = (file: string): void => {
    writeFileSync(`${file}.new`, `${process.pid} ${channels.map(({ name }) => name).join(' ')}\n`);
    renameSync(`${file}.new`, file);
  };
  makePipes([FILES.alive]);
  openSync(FILES.alive, constants.O_RDWR);
  writeFileSync(FILES.served, `${runtimeFolder}\n`);
  let channels = open(CHANNELS);
  offer(TRIAL);
  // Its folder stays, which keeps the next calls from trying again at once.
  if (!(await passesTrial(runtimeFolder, parent))) process.exit(1);
  offer(FILES.offer);

  const { ino } = statSync('.');
  const ownsFolder = (): boolean => existsSync(FILES.alive) && statSync(folder, { throwIfNoEntry: false })?.ino === ino;
  const end = async (): Promise<void> => {
    clearInterval(checks);
    // Callers that are still waiting go to a one-shot process.
    for (const channel of channels) channel.close();
    await Promise.all(calls.background);
    if (ownsFolder()) removeResident(folder);
    process.exit(0);
  };
  const checks = setInterval(() => {
    const isSpent = Date.now() - lastCall > IDLE_MINUTES * 60_000 || process.memoryUsage.rss() > MAX_RSS_BYTES;
    if (!ownsFolder() || !isAlive(Number(parent)) || (isSpent && !channels.some(({ isBusy }) => isBusy)))
      return void end();
    const abandoned = channels.filter((channel) => !channel.check());
    if (abandoned.length === 0) return;
    for (const channel of abandoned) channel.close();
    channels = [...channels.filter((channel) => !abandoned.includes(channel)), ...open(abandoned.length)];
    offer(FILES.offer);
  }, CHECK_MS);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, end);
}
