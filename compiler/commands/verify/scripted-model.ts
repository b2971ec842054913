import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import {
  type ModelProtocol,
  type ModelRequest,
  type Scene,
  type Step,
  type ToolCall,
  textIn,
} from '../../hosts/kit/driver.ts';
import { type JsonObject, messageOf } from '../../model/values.ts';

const FULL_CONTEXT_TOKENS = 990_000;
const LAST_WORDS: Step = { say: 'Done.' };

/** What a host told the model in one request. */
export interface Heard {
  from: ModelRequest['from'];
  /** The step that this answers. Absent on an agent's first request. */
  after?: Step;
  /** Only what is new since the model last spoke. */
  text: string;
}

/** One agent's place in its steps. */
interface Part {
  steps: Step[];
  current?: Step;
  outputs: (ToolCall | string)[];
}

/** A model on loopback that plays fixed steps, whatever it is told, and then ends its turn. */
export class ScriptedModel {
  readonly heard: Heard[] = [];
  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch((error: unknown) => response.writeHead(400).end(messageOf(error)));
  });
  private readonly protocol: ModelProtocol;
  private readonly scene: Scene;
  private readonly parts: Partial<Record<Heard['from'], Part>>;

  constructor(protocol: ModelProtocol, steps: Step[], scene: Scene) {
    this.protocol = protocol;
    this.scene = scene;
    this.parts = { agent: { steps: [...steps], outputs: [] } };
  }

  /** Resolves with the model's URL. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private advance(part: Part, body: JsonObject): void {
    const step = part.steps.shift() ?? LAST_WORDS;
    part.current = step;
    if ('say' in step) part.outputs = [step.say];
    else part.outputs = 'call' in step ? [step.call] : this.protocol.callsFor(step, this.scene, body);
    if ('subagent' in step) this.parts.subagent = { steps: [...step.subagent], outputs: [] };
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!request.url?.split('?')[0]?.endsWith(this.protocol.path)) return void response.writeHead(404).end();
    const body = (await json(request)) as JsonObject;
    const { from, news } = this.protocol.read(body, request.headers);
    const part = this.parts[from] ?? { steps: [], outputs: [] };
    const id = String(this.heard.push({ from, after: part.current, text: textIn(news) }));
    if (part.outputs.length === 0) this.advance(part, body);
    const tokens = part.current?.fillsContext ? FULL_CONTEXT_TOKENS : 1;
    const events = this.protocol.events({ id, output: part.outputs.shift() ?? '', tokens }, body);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`${events.join('\n\n')}\n\n`);
  }
}
