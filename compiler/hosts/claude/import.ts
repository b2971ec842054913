import { hostEventsFor } from '../../model/codec.ts';
import { EVENT_NAMES, type ToolKind } from '../../model/event.ts';
import { PLACEHOLDER } from '../../model/policy.ts';
import { asList, stringOr, withoutEmpty } from '../../model/values.ts';
import { BUILTINS, quoteAt } from '../kit/command-line.ts';
import {
  HOOKS_IN_FRONTMATTER,
  type Importer,
  type Leftover,
  type NativeHandler,
  type PortedRule,
} from '../kit/importer.ts';
import { codec } from './codec.ts';
import { isSelected, MATCHED, SYNTAX, TOOLS } from './matchers.ts';

/** The tools that other hosts' calls are shown as. */
const KIND_OF_TOOL: Record<string, ToolKind> = {
  Bash: 'shell',
  PowerShell: 'shell',
  Write: 'write',
  Edit: 'write',
  Read: 'read',
  Grep: 'search',
  Glob: 'search',
  WebFetch: 'fetch',
  Agent: 'agent',
};

/** Seconds, as on Claude Code. It gives SessionEnd only 1.5, but Copilot gave the same handler 30. */
const defaultTimeout = (event: string): number => (['UserPromptSubmit', 'SessionEnd'].includes(event) ? 30 : 600);
const OWN_FOLDER = /"?\$\{CLAUDE_PLUGIN_ROOT\}"?/g;
const ONLY_ON_CLAUDE = /\btranscript_path\b|\bCLAUDE_ENV_FILE\b/;

function toolsOf({ event, matcher }: NativeHandler): ToolKind[] | undefined {
  if (MATCHED[event] !== TOOLS || !matcher) return undefined;
  const kinds = Object.entries(KIND_OF_TOOL).flatMap(([name, kind]) => (isSelected(matcher, name) ? kind : []));
  // A pattern that selects no known tool may be meant for a server's.
  const takesMcp = matcher.includes('mcp_') || (kinds.length === 0 && !SYNTAX.listed(matcher));
  return [...new Set<ToolKind>(takesMcp ? [...kinds, 'mcp'] : kinds)];
}

/** A plain command becomes an argument list, which needs no shell on any system. */
function argvOf(command: string, args: unknown): string[] {
  const withFolder = (word: string): string => word.replace(OWN_FOLDER, '{hook}');
  if (args)
    return [command, ...asList(args).map(String)].map((word) =>
      withFolder(word).replaceAll('${CLAUDE_PROJECT_DIR}', '{event.root}'),
    );
  const words = withFolder(command.trim())
    .split(/ +/)
    .map((word) => word.replace(/^"?(\{hook\}[^"]*)"?$/, '$1'));
  const isPlain = words.every((word) => /^(?:\{hook\})?[\w./:,-]+$/.test(word));
  if (isPlain && !BUILTINS.includes(words[0] ?? '')) return words;
  const quoted = (text: string, offset: number): string =>
    ({ '"': text, "'": `'"${text}"'` })[quoteAt(command, offset)] ?? `"${text}"`;
  // Copilot ran the line with bash, and Claude Code's sh is bash on some systems.
  return ['bash', '-c', command.replace(/\$\{CLAUDE_PLUGIN_ROOT\}|\$CLAUDE_PLUGIN_ROOT\b/g, quoted)];
}

function objection({ fields: handler, code }: NativeHandler): string | undefined {
  const text = [handler.command, ...asList(handler.args)].join(' ');
  const missing = ONLY_ON_CLAUDE.exec(`${text}\n${code}`)?.[0];
  if (handler.type !== 'command') return `a ${handler.type} handler needs Claude Code`;
  if (handler.if) return 'only Claude Code applies its `if`';
  if (handler.async || handler.asyncRewake) return 'it runs in the background';
  if (handler.shell === 'powershell') return 'it needs PowerShell';
  if (/PLUGIN_ROOT\S*\.[cm]?ts\b/.test(text)) return 'a rule ships no TypeScript sources';
  if (code === undefined) return 'its script is not in this repo, so hookc cannot tell what it needs';
  if (missing) return `it uses ${missing}, which differs on other hosts`;
  return text.search(PLACEHOLDER) >= 0 ? 'its command has braces that a rule would take for a placeholder' : undefined;
}

function ruleFor(native: NativeHandler): PortedRule | string {
  const { matcher, fields: handler } = native;
  const event = EVENT_NAMES.find((name) => hostEventsFor(codec, name)[0] === native.event);
  if (!event) return `other hosts have no ${native.event}`;
  const tool = matcher && SYNTAX.listed(matcher) ? toolsOf(native) : undefined;
  if (tool?.length === 0) return `other hosts have no tool like ${matcher}`;
  const rule = {
    event,
    when: tool && { tool },
    run: argvOf(stringOr(handler.command), handler.args),
    protocol: 'claude',
    matcher: MATCHED[native.event] && matcher,
    timeout: typeof handler.timeout === 'number' ? handler.timeout : defaultTimeout(native.event),
  };
  return objection(native) ?? withoutEmpty(rule);
}

const frontmatterUnder = (folder: string): Leftover => ({
  globs: [`${folder}{agents,commands,skills}/**/*.md`],
  sign: HOOKS_IN_FRONTMATTER,
  reason: 'hooks in frontmatter apply only while that skill or agent is in use',
});

export const importer: Importer = {
  leftovers: [frontmatterUnder('.claude/')],
  plugin: {
    manifest: '.claude-plugin/plugin.json',
    leftovers: [
      frontmatterUnder(''),
      { globs: ['hooks/hooks.json'], sign: /"modules"\s*:/, reason: 'modules load only from a plugin' },
    ],
    unportable: /CLAUDE_PLUGIN_(?:DATA|OPTION_\w+)|\$\{user_config\.\w+\}/,
    exportingFolder(fields) {
      const { command, args, shell } = fields;
      if (typeof command !== 'string' || args || shell === 'powershell') return fields;
      return { ...fields, command: `export CLAUDE_PLUGIN_ROOT="\${CLAUDE_PLUGIN_ROOT}"; ${command}`, shell: 'bash' };
    },
  },
  porting: { toolsOf, ruleFor, failsClosed: ({ fields }) => fields.onFailure === 'block' },
};
