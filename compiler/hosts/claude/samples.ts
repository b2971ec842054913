import type { EventName, PendingWork } from '../../model/event.ts';
import type { JsonObject } from '../../model/values.ts';
import { commonFields, defineSamples, deliveredBy, type Sample, standardSample } from '../kit/samples.ts';
import { AGENT_ID, type SampleCall, SESSION_ID, type Situation } from '../kit/situation.ts';
import { isSelected, MATCHED } from './matchers.ts';
import { react } from './reaction.ts';

const TRANSCRIPT = `/home/user/.claude/projects/-repo/${SESSION_ID}.jsonl`;
const MODEL = { effort: { level: 'medium' }, model: 'claude', context_window: { context_window_size: 200000 } };
const AGENT = { agent_id: AGENT_ID, agent_type: 'general-purpose' };
const PENDING: Record<PendingWork, JsonObject> = {
  nothing: {},
  subagent: { background_tasks: [{ id: 'a1', type: 'subagent', status: 'running', description: 'Delegate' }] },
  task: { background_tasks: [{ id: 'b1', type: 'shell', status: 'running', description: 'Run a command' }] },
  schedule: { session_crons: [{ id: 'c1', schedule: '0 9 * * *', recurring: true, prompt: 'Go on.' }] },
};

function toolFor(call: SampleCall, { cwd, output }: Situation): [name: string, input: JsonObject, response: unknown] {
  const blocks = [{ type: 'text', text: output }];
  switch (call.kind) {
    case 'shell':
      return [
        call.shell === 'bash' ? 'Bash' : 'PowerShell',
        { command: call.command, description: 'Run a command' },
        { stdout: output, stderr: '', interrupted: false, isImage: false },
      ];
    case 'read':
      return ['Read', { file_path: call.path }, { type: 'text', file: { filePath: call.path, content: output } }];
    case 'write':
      return [
        'Write',
        { file_path: call.path, content: call.content },
        { type: 'create', filePath: call.path, content: call.content, structuredPatch: [], originalFile: null },
      ];
    case 'search':
      return ['Grep', { pattern: call.pattern, path: cwd }, { mode: 'content', filenames: [], content: output }];
    case 'fetch':
      return ['WebFetch', { url: call.url, prompt: 'Summarise' }, { code: 200, result: output, url: call.url }];
    case 'mcp':
      return [`mcp__${call.server}__${call.tool}`, call.input, blocks];
    case 'agent':
      return [
        'Agent',
        { description: 'Delegate', prompt: call.prompt, subagent_type: AGENT.agent_type },
        { status: 'completed', content: blocks },
      ];
  }
}

function sample(event: EventName, situation: Situation): Sample {
  const { call, ok, output, planMode, waitingFor } = situation;
  const turn = { prompt_id: SESSION_ID, permission_mode: planMode ? 'plan' : 'default' };
  const acting = { ...turn, ...MODEL };
  const used = { ...acting, tool_use_id: 'toolu_1' };
  const standard = standardSample(event, situation, toolFor(call, situation), {
    prompt: turn,
    'before-tool': used,
    'permission-request': acting,
    'after-tool': { ...used, duration_ms: 1 },
    stop: { ...acting, ...PENDING[waitingFor] },
    'subagent-start': AGENT,
    'subagent-stop': { ...acting, ...AGENT, agent_transcript_path: TRANSCRIPT },
    'before-compact': { custom_instructions: null },
  });
  if (event !== 'after-tool' || ok) return standard;
  const { tool_response: _, ...fields } = standard.payload;
  const error = call.kind === 'shell' ? `Exit code 1\n${output}` : output;
  return { event: 'PostToolUseFailure', payload: { ...fields, error, is_interrupt: false } };
}

export const samples = defineSamples({
  common: commonFields(TRANSCRIPT),
  sample,
  deliver: deliveredBy(MATCHED, isSelected),
  react,
  shell: ['/bin/sh', '-c'],
  commands: ({ command, shell }) => ({ sh: shell === 'powershell' ? undefined : command, powershell: command }),
  launch: (_, { root, cwd }) => ({
    cwd,
    env: { CLAUDE_PROJECT_DIR: root, CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: SESSION_ID },
  }),
});
