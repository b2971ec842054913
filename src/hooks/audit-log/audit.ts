import {
  appendRecord,
  defineScript,
  isSecretFile,
  type Result,
  redact,
  type ScriptContext,
  type ShellCommand,
  type Tool,
  withoutContents,
} from 'hookc';
import { logFile } from './file.ts';

interface Options {
  contents: boolean;
  maxMegabytes: number;
}

type Context = ScriptContext<Options>;

const MAX_TEXT = 4000;
const MAX_REASON = 300;
const MAX_LISTED = 100;
/** The other decisions' text is meant for the agent, and may quote files. */
const WITH_REASON = ['deny', 'ask', 'warn', 'error'];

/** Redacts well past the cut, so that no secret survives by being cut in half. */
function safe(text: string, limit = MAX_TEXT): string {
  const redacted = redact(text.slice(0, limit + MAX_TEXT));
  return redacted.length > limit ? `${redacted.slice(0, limit)}…` : redacted;
}

/** A command past the analyser's limits is still logged. */
function commandsOf(tool: Tool, { analyseShell }: Context): ShellCommand[] {
  try {
    return tool.kind === 'shell' ? analyseShell(tool.command, tool.shell) : [];
  } catch {
    return [];
  }
}

function subjectOf(tool: Tool): string {
  switch (tool.kind) {
    case 'shell':
      return tool.command;
    case 'search':
      return tool.pattern;
    case 'fetch':
      return tool.url;
    case 'mcp':
      return `${tool.server}/${tool.tool}`;
    case 'agent':
      return tool.agentType;
    default:
      return '';
  }
}

function describeTool(tool: Tool, commands: ShellCommand[], { options, outcome }: Context): object {
  const files = [...tool.files, ...commands.flatMap((command) => command.files)];
  // A guard's objection is the only sign of a file that the user has declared secret.
  const isObjectedTo = outcome?.decisions.some(({ decision }) => WITH_REASON.includes(decision));
  const isWhole =
    options.contents &&
    !isObjectedTo &&
    ![...files.map(({ path }) => path), ...subjectOf(tool).split(/[\s"'<>(),;]/)].some(isSecretFile);
  return {
    kind: tool.kind,
    name: safe(tool.name),
    subject: safe(isWhole ? subjectOf(tool) : withoutContents(subjectOf(tool), tool, commands)),
    // The subject may be cut or redacted, so this says what ran in any case.
    programs: [...new Set(commands.flatMap(({ program }) => program || []))]
      .slice(0, MAX_LISTED)
      .map((name) => safe(name)),
    files: files
      .slice(0, MAX_LISTED)
      .map(({ access, path, removed }) => ({ access: removed ? 'remove' : access, path: safe(path) })),
    ...(isWhole && { input: safe(stringsIn(tool.input), 25 * MAX_TEXT) }),
  };
}

/** The arguments as `name: value` lines. JSON's escapes would hide secrets from `redact`. */
function stringsIn(input: unknown): string {
  if (typeof input !== 'object' || input === null) return String(input);
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${stringsIn(value)}`)
    .join('\n');
}

const describeDecision = ({ hook, rule, decision }: Result['decisions'][number], text: string): object => ({
  hook,
  rule,
  decision,
  reason: WITH_REASON.includes(decision) ? safe(text.split('\n', 1)[0] ?? '', MAX_REASON) : '',
});

const EVENTS = ['before-tool', 'prompt', 'stop'] as const;

export default defineScript<(typeof EVENTS)[number], Options>([...EVENTS], (event, context) => {
  const { verdict = 'pass', decisions = [] } = context.outcome ?? {};
  // Codex announces a patch sent through the shell a second time, as a child of the shell call.
  const { parent_tool_use_id: parent, tool_use_id: own } = event.raw;
  const isNewCall = event.name === 'before-tool' && !parent;
  if (!isNewCall && verdict === 'pass') return;
  const tool = event.name === 'before-tool' ? event.tool : undefined;
  const commands = tool ? commandsOf(tool, context) : [];
  const line = {
    version: 1,
    time: new Date().toISOString(),
    host: event.host,
    session: event.sessionId,
    agent: event.agent?.type ?? null,
    event: event.name,
    call: parent ?? own ?? null,
    cwd: event.cwd,
    tool: tool ? describeTool(tool, commands, context) : null,
    verdict,
    decisions: decisions.map((one) =>
      describeDecision(one, tool ? withoutContents(one.text, tool, commands) : one.text),
    ),
  };
  appendRecord(logFile(context), line, context.options.maxMegabytes * 1024 * 1024);
});
