import {
  BOOLEAN,
  type FieldTable,
  HTTP_FIELDS,
  LIST,
  MCP_TOOL_FIELDS,
  OBJECT,
  oneOf,
  optional,
  POSITIVE,
  required,
  STRING,
  STRING_LIST,
  WHOLE,
} from '../kit/config/fields.ts';
import { defineConfig } from '../kit/config/format.ts';
import { matcherFlaws } from '../kit/config/matcher-flaws.ts';
import { blankFields, type CheckedHandler, configWarning, type Flaw, neverRuns } from '../kit/config/spec.ts';
import { selects } from '../kit/matcher.ts';
import { EVENTS } from './events.ts';
import { NOT_FOR_COPILOT } from './handlers.ts';
import { MATCHED, SYNTAX, TOOLS } from './matchers.ts';

const SHARED: FieldTable = {
  if: optional(STRING, 'One permission rule, such as Bash(git *). The hook starts only for calls that match it.'),
  timeout: optional(POSITIVE, 'Seconds before the hook is cancelled.'),
  statusMessage: optional(STRING, 'Shown while the hook runs.'),
  once: optional(BOOLEAN, "Run once per session. Read only in a skill's frontmatter."),
};
const FALLIBLE: FieldTable = {
  ...SHARED,
  onFailure: optional(oneOf('continue', 'block'), 'Whether a failure of the hook blocks the action.'),
};
const JUDGED: FieldTable = {
  prompt: required(STRING, 'What the model is asked. $ARGUMENTS stands for the payload.'),
  model: optional(STRING, 'The model that answers.'),
  ...SHARED,
};
const FOR_COPILOT = 'Ignored by Claude Code. Copilot, which also reads this file, runs it instead of command.';

/** Claude Code will not run with a guard missing, so it drops the file that holds a malformed one. */
const GUARD_EVENTS = ['PreToolUse', 'PermissionRequest', 'PreSkillShellCommand'];
const MODEL_HOOK_EVENTS = /Tool|Permission|Skill|Stop$|^Task|^Teammate|^UserPrompt/;
const NEVER_FAILS_CLOSED = ['Stop', 'SubagentStop', 'TaskCompleted', 'TeammateIdle'];

function conditionFlaws({ event, matcher, fields: { if: rule } }: CheckedHandler): Flaw[] {
  if (typeof rule !== 'string' || rule === '') return [];
  const dead = (why: string, fix: string): Flaw[] => [
    neverRuns('invalid-if', 'if', `${why}, so this hook never runs`, fix),
  ];
  if (MATCHED[event] !== TOOLS) return dead(`if tests a tool call and ${event} has none`, 'remove it');
  const [, tool, pattern = ''] = /^([\w*-]+)(?:\((.*)\))?$/s.exec(rule) ?? [];
  const oneRuleEach = 'write one rule, such as Bash(git *), and repeat the hook for each further rule';
  if (!tool || /\)[\s|,&]+(?:or )?[A-Z]\w*\(/.test(pattern)) return dead('if is not one permission rule', oneRuleEach);
  const spelling = TOOLS.names.find((name) => name.toLowerCase() === tool.toLowerCase());
  if (spelling && spelling !== tool) return dead(`no tool is called ${tool}`, `write ${spelling}`);
  if (spelling && !/^(?:Agent|Task|Monitor)$/.test(tool) && !selects(SYNTAX, matcher, tool)) {
    return dead(`if is about ${tool}, which the matcher leaves out`, `add ${tool} to the matcher`);
  }
  if (/^(?:Read|Write|Edit)$/.test(tool) && /^[^/*~][^/]*\//.test(pattern)) {
    const fix = `start it at the project's root: ${tool}(/${pattern.replace(/^\.\//, '')})`;
    return [configWarning('relative-if', 'if', 'this path stops matching once the agent changes folder', fix)];
  }
  return [];
}

function isUnsupported(type: unknown, event: string): boolean {
  if (type === 'http') return event === 'SessionStart' || event === 'Setup';
  if (type === 'agent' && event === 'PermissionRequest') return true;
  return (type === 'prompt' || type === 'agent') && !MODEL_HOOK_EVENTS.test(event);
}

function* checkHandler(handler: CheckedHandler): Iterable<Flaw> {
  const { event, fields } = handler;
  const { type, command, args, onFailure, once } = fields;
  yield* blankFields(fields, ['command', 'prompt', 'server', 'tool']);
  yield* conditionFlaws(handler);
  if (isUnsupported(type, event))
    yield neverRuns('unsupported-handler', 'type', `${event} does not run ${type} hooks`, 'use a command hook');
  const [variable, name] =
    (Array.isArray(args) && /\$(CLAUDE_\w+)|\$\{HOME\}/.exec([command, ...args].join(' '))) || [];
  if (variable && !/(?:sh|pwsh|powershell)(?:\.exe)?$/.test(String(command))) {
    const fix = name ? `write \${${name}}` : 'put the whole line in command, and remove args';
    yield neverRuns('unexpanded-variable', 'args', `with args there is no shell, so ${variable} stays as it is`, fix);
  }
  if (onFailure === 'block' && (fields.async || fields.asyncRewake || NEVER_FAILS_CLOSED.includes(event)))
    yield configWarning('no-effect', 'onFailure', 'a failure of this hook cannot block', 'remove onFailure');
  if (once) yield configWarning('no-effect', 'once', "once is read only in a skill's frontmatter", 'remove it');
}

export const configFormat = defineConfig({
  product: 'Claude Code',
  events: Object.keys(EVENTS),
  file: {
    description: optional(STRING, "What a plugin's hooks are for."),
    disableAllHooks: optional(BOOLEAN, 'Switches every hook off.'),
  },
  settings: {
    permissions: OBJECT,
    'permissions.allow': LIST,
    'permissions.ask': LIST,
    'permissions.deny': LIST,
    env: OBJECT,
    model: STRING,
    statusLine: OBJECT,
    enabledPlugins: OBJECT,
    includeCoAuthoredBy: BOOLEAN,
    cleanupPeriodDays: WHOLE,
  },
  offSwitch: 'disableAllHooks',
  droppedOnSave: NOT_FOR_COPILOT,
  toleratesBom: true,
  matcher: optional(STRING, 'Exact names joined with |, or an unanchored regular expression without slashes.'),
  handlers: {
    command: {
      command: required(STRING, 'A line for /bin/sh, or with args the program to start.'),
      args: optional(STRING_LIST, 'Arguments for command, which then runs without a shell.'),
      shell: optional(oneOf('bash', 'powershell'), 'The shell that runs command.'),
      async: optional(BOOLEAN, 'Run in the background. The hook then cannot block.'),
      asyncRewake: optional(BOOLEAN, 'Run in the background, and wake the agent on exit code 2.'),
      bash: optional(STRING, FOR_COPILOT),
      powershell: optional(STRING, FOR_COPILOT),
      ...FALLIBLE,
    },
    http: { ...HTTP_FIELDS, ...FALLIBLE },
    mcp_tool: { ...MCP_TOOL_FIELDS, ...FALLIBLE },
    prompt: { ...JUDGED, continueOnBlock: optional(BOOLEAN, 'Let the turn go on after a block.') },
    agent: JUDGED,
  },
  foreignKeys: {
    timeoutSec: 'write timeout',
    env: 'set the variables in the command',
    cwd: 'change folder in the command',
  },
  lossFor: (event) => (GUARD_EVENTS.includes(event) ? 'file' : 'entry'),
  checkMatcher: (event, matcher) => matcherFlaws(SYNTAX, MATCHED[event], event, matcher),
  checkHandler,
});
