import {
  BOOLEAN,
  type FieldTable,
  MCP_TOOL_FIELDS,
  oneOf,
  optional,
  orNull,
  required,
  STRING,
  WHOLE,
} from '../kit/config/fields.ts';
import { defineConfig } from '../kit/config/format.ts';
import { matcherFlaws } from '../kit/config/matcher-flaws.ts';
import { blankFields, type CheckedHandler, configWarning, type Flaw, neverRuns } from '../kit/config/spec.ts';
import { ANY_NAME, type MatchedNames, type MatcherSyntax, type MatcherTable } from '../kit/matcher.ts';
import { EVENTS } from './events.ts';

/** Events that fire but are not documented, so rules are not offered for them. */
const UNSTABLE_EVENTS = ['PreModelRequest', 'PostModelRequest'];

/** The events that end a turn or session, whose hooks get at most this many seconds. */
export const CLOSING = { events: ['SessionEnd', 'Interrupt'], maxTimeout: 3 };

/** Codex uses Rust's regular expressions: inline flags work; look-around and back-references do not. */
export const SYNTAX: MatcherSyntax = {
  listed: (matcher) => (/^[\w|]+$/.test(matcher) ? matcher.split('|') : undefined),
  compile(matcher) {
    const bare = matcher.replace(/\\[^1-9]|\[[^\]]*\]/g, '_');
    if (/\(\?<?[=!]|\\[1-9]/.test(bare)) throw new Error('Codex has no look-around or back-references');
    if (/\{(?!\d+(?:,\d*)?\})/.test(bare) && !/\\[pPxb]\{/.test(matcher)) throw new Error('a stray brace');
    const flags = /\(\?[a-zA-Z]*i/.test(bare) ? 'i' : '';
    return new RegExp(matcher.replace(/\(\?[imsxuU-]+\)/g, '').replace(/\(\?(?:[imsxuU-]+:|P<\w+>)/g, '('), flags);
  },
};

const TOOLS: MatchedNames = {
  noun: 'tool',
  names: 'Bash apply_patch Edit Write view_image update_plan spawn_agent collaborationspawn_agent Agent'.split(' '),
  unlisted: /^mcp__.+__./,
  foreign: {
    ...Object.fromEntries(
      ['exec_command', 'shell', 'Shell', 'PowerShell', 'Read', 'Grep', 'Glob'].map((name) => [name, 'Bash']),
    ),
    MultiEdit: 'apply_patch|Edit|Write',
    Task: 'spawn_agent$',
  },
};
const TRIGGERS: MatchedNames = { noun: 'trigger', names: EVENTS.PreCompact.input.trigger };

export const MATCHED: MatcherTable = {
  PreToolUse: TOOLS,
  PermissionRequest: TOOLS,
  PostToolUse: TOOLS,
  SessionStart: { noun: 'source', names: EVENTS.SessionStart.input.source },
  PreCompact: TRIGGERS,
  PostCompact: TRIGGERS,
  SubagentStart: ANY_NAME,
  SubagentStop: ANY_NAME,
  SessionEnd: ANY_NAME,
  PreModelRequest: ANY_NAME,
  PostModelRequest: ANY_NAME,
};

const SHARED: FieldTable = {
  timeout: optional(orNull(WHOLE), 'Whole seconds before the hook is cancelled.'),
  statusMessage: optional(orNull(STRING), 'Shown while the hook runs.'),
  onFailure: optional(oneOf('continue', 'block'), 'Whether a failure of the hook blocks the action.'),
};
const WINDOWS_COMMAND = optional(orNull(STRING), 'Replaces command on Windows.');

function checkMatcher(event: string, matcher: string): Flaw[] {
  const flaws = matcherFlaws(SYNTAX, MATCHED[event], event, matcher);
  const lists = (name: string): boolean => SYNTAX.listed(matcher)?.includes(name) ?? false;
  const wantsSubagents = MATCHED[event] === TOOLS && ['Agent', 'spawn_agent'].some(lists);
  if (!wantsSubagents || lists('collaborationspawn_agent')) return flaws;
  const message = "this misses the default model's subagent tool";
  return [...flaws, configWarning('matcher-misses-tool', 'matcher', message, 'add |collaborationspawn_agent')];
}

function* checkHandler({ event, fields }: CheckedHandler): Iterable<Flaw> {
  const { type, onFailure, timeout } = fields;
  yield* blankFields(fields, ['command', 'server', 'tool']);
  if (type === 'prompt' || type === 'agent' || (type === 'mcp_tool' && event === 'SessionEnd'))
    yield neverRuns(
      'unsupported-handler',
      'type',
      `Codex does not run ${type} hooks on ${event}`,
      'use a command hook',
    );
  const unset = 'remove onFailure';
  if (onFailure === 'block' && (fields.async || event === 'SessionEnd'))
    yield neverRuns('cannot-block', 'onFailure', 'this hook cannot block, so Codex drops it for asking to', unset);
  else if (onFailure === 'block' && event.endsWith('Stop'))
    yield configWarning('endless-stop', 'onFailure', 'if this hook breaks, the agent can never stop', unset);
  if ('commandWindows' in fields && 'command_windows' in fields) {
    const message = 'this repeats commandWindows, so Codex ignores this whole file';
    yield { ...neverRuns('invalid-field', 'command_windows', message, 'remove it'), loses: 'file' };
  }
  const changed = (message: string, fix: string): Flaw => configWarning('timeout-changed', 'timeout', message, fix);
  const most = CLOSING.maxTimeout;
  if (timeout === 0) yield changed('Codex takes 0 as one second', 'give the seconds that the hook needs');
  if (CLOSING.events.includes(event) && Number(timeout) > most)
    yield changed(`Codex gives a ${event} hook at most ${most} seconds`, `write ${most}, and detach any longer work`);
}

export const configFormat = defineConfig({
  product: 'Codex',
  events: [...Object.keys(EVENTS), ...UNSTABLE_EVENTS],
  file: { description: optional(orNull(STRING), 'What these hooks are for.') },
  closed: true,
  positionalTrust: true,
  toleratesDuplicateKeys: false,
  matcher: optional(orNull(STRING), 'Exact names joined with |, or an unanchored Rust regular expression.'),
  handlers: {
    command: {
      command: required(STRING, "A line for the session's shell."),
      commandWindows: WINDOWS_COMMAND,
      command_windows: WINDOWS_COMMAND,
      async: optional(BOOLEAN, 'Run in the background. The hook then cannot block.'),
      additionalContextLimit: optional(orNull(WHOLE), 'Tokens of context to pass on uncut. 0 lifts the limit.'),
      ...SHARED,
    },
    mcp_tool: { ...MCP_TOOL_FIELDS, ...SHARED },
    prompt: { prompt: optional(STRING, 'Codex reads prompt hooks but does not run them.'), ...SHARED },
    agent: { prompt: optional(STRING, 'Codex reads agent hooks but does not run them.'), ...SHARED },
  },
  foreignKeys: {
    timeoutSec: 'write timeout',
    args: 'put the arguments in command, which is now started without them',
    if: 'test the call in the hook, which now runs for every call',
    env: 'set the variables in the command',
    cwd: 'change folder in the command',
    shell: 'remove it; commandWindows holds a PowerShell line',
  },
  lossFor: () => 'file',
  checkMatcher,
  checkHandler,
});
