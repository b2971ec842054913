import { defineCodec } from '../../../compiler/hosts/kit/codec.ts';
import { block } from '../../../compiler/hosts/kit/event-table.ts';

export const EVENTS = {
  'tool.before': { carries: 'before-tool', input: { tool_name: 'string' }, reply: {}, says: { deny: block } },
  toolBefore: { carries: 'before-tool', input: { tool_name: 'string' }, reply: {}, says: { deny: block } },
};

export const codecFor = (host, event) =>
  defineCodec({
    host,
    events: { [event]: EVENTS[event] },
    toolSpecs: { run: { kind: 'shell', command: 'line', shell: 'bash' } },
    result: () => ({ ok: null, output: '' }),
  });
