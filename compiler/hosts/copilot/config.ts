import type { JsonObject } from '../../model/values.ts';
import {
  BOOLEAN,
  type FieldTable,
  HTTP_FIELDS,
  oneOf,
  optional,
  POSITIVE,
  required,
  STRING,
  STRING_LIST,
  STRING_MAP,
} from '../kit/config/fields.ts';
import { defineConfig } from '../kit/config/format.ts';
import { type Handler, isCommand } from '../kit/config/hook-config.ts';
import { dead, matcherFlaws } from '../kit/config/matcher-flaws.ts';
import { blankFields, type CheckedHandler, configWarning, type Flaw, neverRuns } from '../kit/config/spec.ts';
import { ANY_NAME, type MatchedNames, type MatcherSyntax } from '../kit/matcher.ts';
import { EVENTS, pascalName } from './events.ts';

/** Each spelling of an event key, with the event that it names. */
export const EVENT_KEYS = new Map<string, string>(
  Object.keys(EVENTS).flatMap((event) =>
    (event === 'userPromptTransformed' ? [event] : [event, pascalName(event)]).map((key) => [key, event] as const),
  ),
);

/** The names that a Pascal event key gives to the tools. */
export const PASCAL_TOOLS: Record<string, string> = {
  Bash: 'bash|powershell',
  Write: 'create|apply_patch',
  Edit: 'edit|apply_patch|str_replace_editor',
  Read: 'view',
  Grep: 'grep|rg',
  Glob: 'glob',
  WebFetch: 'web_fetch',
  WebSearch: 'web_search',
  Agent: 'task',
  Task: 'task',
  AskUserQuestion: 'ask_user',
};
const TOOLS: MatchedNames = {
  noun: 'tool',
  names: [...new Set(Object.values(PASCAL_TOOLS).flatMap((names) => names.split('|')))],
  unlisted: /.-./,
  foreign: { ...PASCAL_TOOLS, MultiEdit: 'edit|Edit', shell: 'bash', write: 'create' },
};

export const SYNTAX: MatcherSyntax = {
  listed: (matcher) => (/^[\w|-]+$/.test(matcher) ? matcher.split('|') : undefined),
  compile: (matcher) => new RegExp(`^(?:${new RegExp(matcher).source})$`),
};

const TOOL_EVENTS = ['preToolUse', 'postToolUse', 'permissionRequest'];
const NAMED_EVENTS = ['preMcpToolCall', 'subagentStart', 'preCompact', 'notification'];
const SHELL_KEYS = ['bash', 'powershell', 'command', 'linux', 'osx', 'windows'];

export const hasMatcher = (key: string): boolean =>
  [...TOOL_EVENTS, ...NAMED_EVENTS].includes(EVENT_KEYS.get(key) ?? '');

/** The key of a handler in Claude Code's settings that makes Copilot ignore the whole file. */
export function settingsFault({ event, matcher, fields: { type } }: Handler): 'matcher' | 'type' | undefined {
  if (matcher === '' && hasMatcher(event)) return 'matcher';
  return EVENT_KEYS.has(event) && (type === 'prompt' || type === 'agent') ? 'type' : undefined;
}

function toolMatcherFlaws(key: string, matcher: string): Flaw[] {
  if (/^\^?mcp__[^|]*$/.test(matcher))
    return [dead('Copilot names an MCP tool <server>-<tool>', 'write, for example, github-.*')];
  const isPascal = key !== EVENT_KEYS.get(key);
  const listed = SYNTAX.listed(matcher);
  // Under a Pascal key a list accepts either name, but a regular expression sees only the Pascal one.
  const names = isPascal ? [...Object.keys(PASCAL_TOOLS), ...(listed ? TOOLS.names : [])] : TOOLS.names;
  const flaws = matcherFlaws(SYNTAX, { ...TOOLS, names }, key, matcher);
  const seesPatches = listed?.includes('apply_patch') || (isPascal && listed?.includes('Edit'));
  const wantsWrites = listed?.some((name) => ['create', 'edit', 'Write'].includes(name));
  if (flaws.length > 0 || seesPatches || !wantsWrites) return flaws;
  const message = 'this misses every write by a GPT model, which uses apply_patch';
  return [configWarning('matcher-misses-tool', 'matcher', message, 'add |apply_patch')];
}

function checkMatcher(key: string, matcher: string): Flaw[] {
  const event = EVENT_KEYS.get(key) ?? key;
  if (hasMatcher(key) && (matcher === '' || (matcher === '*' && key === event))) {
    const message = `Copilot does not take "${matcher}" to mean everything, so these hooks never run`;
    return [neverRuns('invalid-matcher', 'matcher', message, 'remove the matcher')];
  }
  if (TOOL_EVENTS.includes(event)) return toolMatcherFlaws(key, matcher);
  return matcherFlaws(SYNTAX, hasMatcher(key) ? ANY_NAME : undefined, key, matcher);
}

function* commandFlaws(fields: JsonObject): Iterable<Flaw> {
  const lines = SHELL_KEYS.filter((key) => key in fields);
  const [first] = lines;
  yield* blankFields(fields, lines.length > 1 ? [] : [...lines, 'exec']);
  if (!first) {
    const message = 'this hook has no command, so Copilot drops it';
    if (!('exec' in fields)) yield neverRuns('missing-field', 'bash', message, 'add "bash" and "powershell"');
    return;
  }
  if ('exec' in fields)
    yield neverRuns(
      'invalid-field',
      'exec',
      `Copilot drops a hook that has both exec and ${first}`,
      'keep one of them',
    );
  else if ('args' in fields && lines.join() === 'command')
    yield neverRuns('ignored-key', 'args', 'Copilot starts command without its args', 'write exec in place of command');
  const fix = 'add a "bash" line, even if only "exit 0"';
  if (lines.every((key) => key === 'windows' || key === 'osx'))
    yield configWarning('missing-field', first, 'on Linux this hook has no command, and fails', fix);
  if (lines.join() === 'powershell')
    yield configWarning(
      'powershell-only',
      first,
      'this also runs on Linux and macOS, and fails there without pwsh',
      fix,
    );
}

function* checkHandler({ event, fields }: CheckedHandler): Iterable<Flaw> {
  const { type, url } = fields;
  const fix = 'use a command hook';
  if (isCommand(fields)) yield* commandFlaws(fields);
  if (type === 'prompt' && EVENT_KEYS.get(event) !== 'sessionStart')
    yield neverRuns('unsupported-handler', 'type', 'Copilot runs prompt hooks only on sessionStart', fix);
  if (type === 'http' && /^(?:localhost$|127\.|\[::1\]|10\.|192\.168\.)/.test(new URL(String(url)).hostname)) {
    const message = 'by default Copilot refuses to call a local or private address';
    yield { ...neverRuns('local-url', 'url', message, fix), severity: 'warning' };
  }
}

const SHARED: FieldTable = {
  timeoutSec: optional(POSITIVE, 'Seconds before the hook is cancelled. The default is 30.'),
  timeout: optional(POSITIVE, 'Another name for timeoutSec.'),
};

export const configFormat = defineConfig({
  product: 'Copilot',
  events: [...EVENT_KEYS.keys()],
  file: {
    version: optional(oneOf(1), "The format's version."),
    disableAllHooks: optional(BOOLEAN, "Switches this file's hooks off."),
  },
  header: { version: 1 },
  offSwitch: 'disableAllHooks',
  matcher: optional(STRING, 'A regular expression for the whole name. Leave it out to match everything.'),
  isFlat: true,
  handlers: {
    command: {
      bash: optional(STRING, 'The command line on Linux and macOS.'),
      powershell: optional(STRING, 'The command line on Windows.'),
      command: optional(STRING, 'The command line where no other is given.'),
      linux: optional(STRING, 'Replaces bash on Linux.'),
      osx: optional(STRING, 'The command line on macOS, in VS Code.'),
      windows: optional(STRING, 'The command line on Windows, in VS Code.'),
      exec: optional(STRING, 'A program to start without a shell.'),
      args: optional(STRING_LIST, 'Arguments for exec.'),
      cwd: optional(STRING, "The working directory, from the repository's root."),
      env: optional(STRING_MAP, 'Extra environment variables.'),
      ...SHARED,
    },
    http: { ...HTTP_FIELDS, ...SHARED },
    prompt: { prompt: required(STRING, 'Submitted as the first prompt of an interactive session.') },
  },
  foreignKeys: {
    if: 'test the call in the hook, which now runs for every call',
    commandWindows: 'write powershell',
  },
  lossFor: (_event, part) => (part === 'event' ? 'file' : 'entry'),
  checkMatcher,
  checkHandler,
});
