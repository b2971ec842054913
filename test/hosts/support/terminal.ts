import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { HostProgram } from '../../../compiler/commands/verify/host-program.ts';

const { Terminal } = createRequire(new URL('../../../.cache/hosts/', import.meta.url))('@xterm/headless');

const SIZE = { cols: 200, rows: 200 };
const CTRL_C = '\x03';

const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** Plays sessions in a host's full-screen interface, on a pseudo-terminal from util-linux's `script`. */
export class HostOnTerminal extends HostProgram {
  /** The user quits once `isOver` holds for the lines shown so far. They become the session's output. */
  constructor(host, isOver) {
    super({ ...host.driver, program: 'script' }, host.home, { ...host.env, TERM: 'xterm-256color' });
    this.program = host.driver.program;
    this.isOver = isOver;
  }

  play(session) {
    return super.play({ ...session, interactive: true });
  }

  async command(args, cwd, env) {
    const line = `stty cols ${SIZE.cols} rows ${SIZE.rows}; exec ${[this.program, ...args].map(quote).join(' ')}`;
    const { child, ended } = this.start({ args: ['-qefc', line, '/dev/null'], env }, cwd);
    const terminal = new Terminal({ ...SIZE, allowProposedApi: true });
    const lines = new Set();
    const look = () => {
      const screen = terminal.buffer.active;
      for (let row = 0; row < screen.length; row++) lines.add(screen.getLine(row).translateToString(true));
    };
    const shown = () => [...lines].join('\n');
    child.stdin.on('error', () => {});
    child.stdout.on('data', (text) => terminal.write(text, look));
    terminal.onData((answer) => child.stdin.write(answer));

    const isRunning = () => child.exitCode === null && child.signalCode === null;
    while (isRunning() && !this.isOver(shown())) await sleep(100);
    while (isRunning()) {
      await sleep(300);
      child.stdin.write(CTRL_C);
    }
    return { exitCode: (await ended).exitCode, output: shown() };
  }
}
