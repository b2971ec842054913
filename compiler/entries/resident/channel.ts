import { constants, existsSync, openSync, rmSync, unlinkSync } from 'node:fs';
import type { Socket } from 'node:net';
import { isAlive } from '../../support/programs.ts';
import type { Answer } from '../answer.ts';

/** A larger call goes to a one-shot process, whose memory ends with it. */
const MAX_REQUEST_BYTES = 4 * 1024 * 1024;
/** How many checks in a row may find a caller holding the channel without using it. */
const PATIENCE = 5;
const FIELDS = ['caller', 'host', 'hostEvent', 'shell', 'folder', 'cwd', 'exports', 'payload'] as const;

/** What run.sh sends, with a NUL after each field. Its id between two more says that it has read the answer. */
export type Request = Record<(typeof FIELDS)[number], string>;

/** Gives no answer for a call that a one-shot process should take. */
export type Serve = (request: Request, signal: AbortSignal) => Promise<Omit<Answer, 'background'> | undefined>;

const tagged = (tag: string, text: string): string =>
  text.replace(/[^\n]*\n|[^\n]+$/g, (line) => `${tag} ${line.trimEnd()}\n`);

/**
 * Two named pipes in the working directory, which serve one caller at a time. A caller claims them by creating the
 * lock file. The lock goes only when that caller has read its answer, so the next one can never read it.
 */
export class Channel {
  readonly name: string;
  private readonly input: Socket;
  private readonly output: Socket;
  private readonly serve: Serve;
  private chunks: Buffer[] = [];
  private size = 0;
  private ends = 0;
  private caller = 0;
  private work: AbortController | undefined;
  private unused = 0;

  constructor(name: string, serve: Serve) {
    this.name = name;
    this.serve = serve;
    // Open for both reading and writing, so that neither pipe blocks or ends between callers.
    const open = (end: string): number => openSync(`${name}.${end}`, constants.O_RDWR | constants.O_NONBLOCK);
    const { Socket } = process.getBuiltinModule('node:net');
    this.input = new Socket({ fd: open('in'), writable: false }).on('data', (chunk: Buffer) => this.receive(chunk));
    this.output = new Socket({ fd: open('out'), readable: false });
  }

  get isBusy(): boolean {
    return this.ends > 0;
  }

  /** Tells a waiting caller that the work goes on. False once the caller has left without freeing the channel. */
  check(): boolean {
    if (!this.work) return !existsSync(`${this.name}.lock`) || ++this.unused <= PATIENCE;
    this.output.write('wait\n');
    return isAlive(this.caller);
  }

  /** For good: the lock stays, since a caller that was only paused may still come. */
  close(): void {
    this.work?.abort();
    for (const end of ['in', 'out']) rmSync(`${this.name}.${end}`, { force: true });
    this.input.destroy();
    this.output.destroy();
  }

  private receive(chunk: Buffer): void {
    this.unused = 0;
    if (this.ends < FIELDS.length) {
      this.size += chunk.length;
      if (this.size <= MAX_REQUEST_BYTES) this.chunks.push(chunk);
      for (let at = chunk.indexOf(0); at >= 0; at = chunk.indexOf(0, at + 1)) this.ends++;
      if (this.ends < FIELDS.length) return;
      void this.answer();
    }
    // A lone NUL would not do, since a payload that is no JSON may hold some.
    const receipt = `\0${this.caller}\0`;
    if (chunk.subarray(-receipt.length).toString() !== receipt) return;
    this.work?.abort();
    [this.size, this.ends] = [0, 0];
    if (existsSync(`${this.name}.lock`)) unlinkSync(`${this.name}.lock`);
  }

  private async answer(): Promise<void> {
    const fields = Buffer.concat(this.chunks.splice(0)).toString().split('\0');
    const request = Object.fromEntries(FIELDS.map((name, index) => [name, fields[index] ?? ''])) as Request;
    const cancel = new AbortController();
    [this.caller, this.work] = [Number(request.caller), cancel];
    const serving = this.size > MAX_REQUEST_BYTES ? undefined : this.serve(request, cancel.signal);
    const { stdout = '', stderr = '', exit = 1 } = (await serving?.catch(() => undefined)) ?? {};
    if (this.work === cancel) this.work = undefined;
    if (!cancel.signal.aborted)
      this.output.write(`${tagged('out', stdout)}${tagged('err', stderr)}end ${request.caller} ${exit}\n`);
  }
}
