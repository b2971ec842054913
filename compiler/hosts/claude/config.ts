import { formatOf } from '../kit/config/check.ts';
import {
  BOOLEAN,
  type FieldTable,
  HTTP_FIELDS,
  MCP_TOOL_FIELDS,
  oneOf,
  optional,
  POSITIVE,
  required,
  STRING,
  STRING_LIST,
} from '../kit/config/fields.ts';
import type { ConfigFormat } from '../kit/config/format.ts';
import { ignoredMatcher, matcherFlaws } from '../kit/config/matcher-flaws.ts';
import { blankFields, type Entry, type Flaw, neverRuns, oddity } from '../kit/config/spec.ts';
import { selects } from '../kit/matcher.ts';
import { EVENTS } from './events.ts';
import { SUBJECTS, SYNTAX, TOOLS } from './matchers.ts';
import { wrongSettings } from './settings.ts';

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

function conditionFlaws({ event, matcher, handler: { if: rule } }: Entry): Flaw[] {
  if (typeof rule !== 'string' || rule === '') return [];
  const dead = (why: string, fix: string): Flaw[] => [
    neverRuns('invalid-if', 'if', `${why}, so this hook never runs`, fix),
  ];
  if (SUBJECTS[event] !== TOOLS) return dead(`if tests a tool call and ${event} has none`, 'remove it');
  const [, tool, pattern = ''] = /^([\w*-]+)(?:\((.*)\))?$/s.exec(rule) ?? [];
  if (!tool || /\)[\s|,&]+(?:or )?[A-Z]\w*\(/.test(pattern)) {
    return dead(
      'if is not one permission rule',
      'write one rule, such as Bash(git *), and repeat the hook for each further rule',
    );
  }
  const spelling = TOOLS.names.find((name) => name.toLowerCase() === tool.toLowerCase());
  if (spelling && spelling !== tool) return dead(`no tool is called ${tool}`, `write ${spelling}`);
  if (spelling && !/^(?:Agent|Task|Monitor)$/.test(tool) && !selects(SYNTAX, matcher, tool)) {
    return dead(`if is about ${tool}, which the matcher leaves out`, `add ${tool} to the matcher`);
  }
  if (/^(?:Read|Write|Edit)$/.test(tool) && /^[^/*~][^/]*\//.test(pattern)) {
    const fix = `start it at the project's root: ${tool}(/${pattern.replace(/^\.\//, '')})`;
    return [oddity('relative-if', 'if', 'this path stops matching once the agent changes folder', fix)];
  }
  return [];
}

function isUnsupported(type: unknown, event: string): boolean {
  if (type === 'http') return event === 'SessionStart' || event === 'Setup';
  if (type === 'agent' && event === 'PermissionRequest') return true;
  return (type === 'prompt' || type === 'agent') && !MODEL_HOOK_EVENTS.test(event);
}

function checkHandler(entry: Entry): Flaw[] {
  const { event, handler } = entry;
  const flaws = [...blankFields(handler, ['command', 'prompt', 'server', 'tool']), ...conditionFlaws(entry)];
  if (isUnsupported(handler.type, event)) {
    flaws.push(
      neverRuns('unsupported-handler', 'type', `${event} does not run ${handler.type} hooks`, 'use a command hook'),
    );
  }
  const unexpanded =
    Array.isArray(handler.args) && /\$(CLAUDE_\w+)|\$\{(HOME)\}/.exec([handler.command, ...handler.args].join(' '));
  if (unexpanded && !/(?:sh|pwsh|powershell)(?:\.exe)?$/.test(String(handler.command))) {
    const fix = unexpanded[1] ? `write \${${unexpanded[1]}}` : 'put the whole line in command, and remove args';
    flaws.push(
      neverRuns('unexpanded-variable', 'args', `with args there is no shell, so ${unexpanded[0]} stays as it is`, fix),
    );
  }
  if (handler.onFailure === 'block' && (handler.async || handler.asyncRewake || NEVER_FAILS_CLOSED.includes(event))) {
    flaws.push(oddity('no-effect', 'onFailure', 'a failure of this hook cannot block', 'remove onFailure'));
  }
  if (handler.once) flaws.push(oddity('no-effect', 'once', "once is read only in a skill's frontmatter", 'remove it'));
  return flaws;
}

const hooksFormat = formatOf({
  product: 'Claude Code',
  events: Object.keys(EVENTS),
  file: {
    description: optional(STRING, "What a plugin's hooks are for."),
    disableAllHooks: optional(BOOLEAN, 'Switches every hook off.'),
  },
  closed: false,
  offSwitch: 'disableAllHooks',
  matcher: {
    matcher: optional(STRING, 'Exact names joined with |, or an unanchored regular expression without slashes.'),
  },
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
  checkMatcher(event, matcher) {
    const subjects = SUBJECTS[event];
    return subjects ? matcherFlaws(SYNTAX, subjects, matcher) : ignoredMatcher(event, matcher);
  },
  checkHandler,
});

export const configFormat: ConfigFormat = {
  schema: hooksFormat.schema,
  check: (config) => [...wrongSettings(config), ...hooksFormat.check(config)],
};
