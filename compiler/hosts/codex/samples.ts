import type { EventName } from '../../model/event.ts';
import type { JsonObject } from '../../model/values.ts';
import { shellWord } from '../../support/text.ts';
import { selects } from '../kit/matcher.ts';
import { commonFields, defineSamples, deliveredBy, type Sample, standardSample } from '../kit/samples.ts';
import { AGENT_ID, addedLines, type SampleCall, SESSION_ID, type Situation } from '../kit/situation.ts';
import { MATCHED, SYNTAX } from './config.ts';
import { react } from './reaction.ts';

const TRANSCRIPT = `/home/user/.codex/sessions/rollout-${SESSION_ID}.jsonl`;
const SESSION = { model: 'gpt', permission_mode: 'default' };
const TURN = { turn_id: SESSION_ID, ...SESSION };
const AGENT = { agent_id: AGENT_ID, agent_type: 'default' };

const quoted = (word: string): string => (/^[\w./:-]+$/.test(word) ? word : shellWord(word));

/** Codex reads, searches and fetches through its shell. */
function toolFor(call: SampleCall): [name: string, input: JsonObject] {
  switch (call.kind) {
    case 'shell':
      return ['Bash', { command: call.command }];
    case 'read':
      return ['Bash', { command: `cat ${quoted(call.path)}` }];
    case 'search':
      return ['Bash', { command: `rg -n -e ${quoted(call.pattern)} .` }];
    case 'fetch':
      return ['Bash', { command: `curl -s ${quoted(call.url)}` }];
    case 'write':
      return [
        'apply_patch',
        { command: `*** Begin Patch\n*** Add File: ${call.path}\n${addedLines(call.content)}*** End Patch\n` },
      ];
    case 'mcp':
      return [`mcp__${call.server}__${call.tool}`, call.input];
    case 'agent':
      return ['collaborationspawn_agent', { task_name: 'child', message: call.prompt }];
  }
}

function sample(event: EventName, situation: Situation): Sample | undefined {
  const { call, ok, output, planMode, waitingFor } = situation;
  // The payloads show neither.
  if (planMode || waitingFor !== 'nothing') return undefined;
  const [name, input] = toolFor(call);
  if (event === 'after-tool' && !ok && name !== 'Bash') return undefined;
  const response = call.kind === 'mcp' ? { content: [{ type: 'text', text: output }], isError: false } : output;
  const used = { ...TURN, tool_use_id: 'call_1' };
  return standardSample(event, situation, [name, input, response], {
    'session-start': SESSION,
    prompt: TURN,
    'before-tool': used,
    'permission-request': TURN,
    'after-tool': used,
    stop: TURN,
    'subagent-start': { ...TURN, ...AGENT },
    'subagent-stop': { ...TURN, ...AGENT, agent_transcript_path: TRANSCRIPT },
    'before-compact': { turn_id: SESSION_ID, model: SESSION.model },
  });
}

/** A patch also answers to the names of Claude Code's writing tools. */
const isSelected = (matcher: string | undefined, name: string): boolean =>
  (name === 'apply_patch' ? [name, 'Edit', 'Write'] : [name]).some((one) => selects(SYNTAX, matcher, one));

export const samples = defineSamples({
  common: commonFields(TRANSCRIPT),
  sample,
  deliver: deliveredBy(MATCHED, isSelected),
  react,
  commands: ({ command, commandWindows }) => ({ sh: command, powershell: commandWindows ?? command }),
});
