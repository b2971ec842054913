import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { portableEventOf } from '../../model/codec.ts';
import { Refusal } from '../../model/diagnostic.ts';
import { TOOL_EVENTS } from '../../model/event.ts';
import type { JsonObject } from '../../model/values.ts';
import { inPackage } from '../../package.ts';
import { shellWord } from '../../support/text.ts';
import type { Canary } from './canary.ts';
import type { RelayedHandler } from './host-repo.ts';
import type { Rehearsal } from './rehearsal.ts';
import { payloadForHooks, replaceIn, replyForHost } from './swap.ts';

/** In bytes, on macOS. A longer path is cut short without a word. */
const MAX_SOCKET_PATH = 103;

/** One start of a handler by a host. */
export interface RelayedCall {
  handler: number;
  shell: string;
  env: NodeJS.ProcessEnv;
  payload: string;
}

/** A trial's two sides. */
export interface Pair {
  canary: Canary;
  rehearsal: Rehearsal;
}

/** Stands between a host and the hooks. It answers firings that belong to no trial with silence. */
export class Relay {
  /** The trials of the session that is being played. */
  playing: Pair[] = [];
  /** The first fault of the relay itself. */
  failure: unknown;
  private readonly handlers: RelayedHandler[] = [];
  private readonly server = createServer({ allowHalfOpen: true }, (connection) => this.serve(connection));

  constructor(
    private readonly socket: string,
    /** The repo that the host works in. */
    readonly repo: string,
  ) {}

  /** Equal handlers get equal commands, because a host may run those only once. */
  readonly redirect = (handler: RelayedHandler): string => {
    const known = this.handlers.findIndex(({ command }) => command === handler.command);
    const index = known >= 0 ? known : this.handlers.push(handler) - 1;
    const words = [process.execPath, inPackage('lib/verify/relay.cjs'), this.socket, String(index)];
    return `${words.map(shellWord).join(' ')} "$0"`;
  };

  async listen(): Promise<void> {
    if (Buffer.byteLength(this.socket) > MAX_SOCKET_PATH) {
      throw new Refusal("the temporary folder's path is too long for a socket; set TMPDIR to a shorter one");
    }
    await once(this.server.listen(this.socket), 'listening');
  }

  close(): void {
    this.server.close();
  }

  private serve(connection: Socket): void {
    const chunks: Buffer[] = [];
    connection.on('error', () => {}).on('data', (chunk: Buffer) => chunks.push(chunk));
    connection.on('end', async () => {
      const stdout = await this.answer(Buffer.concat(chunks).toString()).catch((error: unknown) => {
        this.failure ??= error;
      });
      connection.end(stdout ?? '');
    });
  }

  private async answer(message: string): Promise<string> {
    const call: RelayedCall = JSON.parse(message);
    const handler = this.handlers[call.handler];
    const payload: JsonObject = JSON.parse(call.payload);
    if (!handler) return '';
    const { codec } = handler.host;
    // The stop that follows a refused one is a new event, and the runtime stands down under a host with its own files.
    if (codec.isContinued(payload) || codec.guestFor?.(payload) === 'none') return '';
    const event = portableEventOf(codec, handler.event);
    const pair = this.playing.find(
      ({ canary }) =>
        canary.trial.event === event && (!TOOL_EVENTS.includes(event) || call.payload.includes(canary.file)),
    );
    if (!pair) return '';
    const { canary, rehearsal } = pair;
    const lineEnd = call.payload.slice(call.payload.trimEnd().length);
    const swapped = JSON.stringify(await payloadForHooks(payload, handler.host, canary, rehearsal.stage)) + lineEnd;
    const env = replaceIn(call.env, [[this.repo, rehearsal.stage.root]]);
    const stdout = await rehearsal.run(handler, call.shell, env, swapped);
    return replyForHost(stdout, canary, payload[codec.tools.inputKey]);
  }
}
