import type { InputChange } from '../../model/decisions.ts';
import type { Tool } from '../../model/event.ts';
import type { FileAccess, ShellDialect } from '../../model/subjects.ts';
import { asList, isObject, type JsonObject, stringOr } from '../../model/values.ts';
import { patchFiles } from '../../support/patch.ts';
import { resolvePath } from '../../support/portable-paths.ts';
import { homeFolder } from '../../support/state.ts';
import { guessDialect } from './dialect.ts';

/** Which of a tool's arguments mean what. */
export type ToolSpec =
  | { kind: 'shell'; command: string; shell: ShellDialect | 'unknown' }
  | { kind: 'read'; path: string }
  | { kind: 'write'; path: string; content?: string; isDiff?: boolean; removes?: boolean; each?: string }
  /** Without `patch`, the whole input is the patch. */
  | { kind: 'patch'; patch?: string }
  /** Without `path`, the tool lists names and reads no file. */
  | { kind: 'search'; pattern: string; path?: string; filter?: string }
  | { kind: 'fetch'; url: string }
  | { kind: 'agent'; prompt: string; agentType: string };

export interface ToolTable {
  /** The payload's keys for a tool's name and arguments. */
  nameKey: string;
  inputKey: string;
  /** A function serves a name whose meaning depends on the arguments. */
  specs: Record<string, ToolSpec | ((input: unknown) => ToolSpec)>;
  mcp(name: string): { server: string; tool: string } | undefined;
}

function specFor(table: ToolTable, name: string, input: unknown): ToolSpec | undefined {
  const spec = Object.hasOwn(table.specs, name) ? table.specs[name] : undefined;
  return typeof spec === 'function' ? spec(input) : spec;
}

export function requiredText(fields: unknown, key: string): string {
  const value = isObject(fields) ? fields[key] : undefined;
  if (typeof value !== 'string') throw new Error(`the host's payload has no "${key}" text`);
  return value;
}

const resolveToolPath = (cwd: string, path: string): string =>
  resolvePath(cwd, path.replace(/^~(?=[/\\]|$)/, homeFolder));

function writtenFile(spec: ToolSpec & { kind: 'write' }, fields: unknown, cwd: string): FileAccess {
  const path = resolveToolPath(cwd, requiredText(fields, spec.path));
  if (spec.removes) return { access: 'write', path, removed: true, recursive: true };
  const text = stringOr(spec.content && (fields as JsonObject)[spec.content]);
  return {
    access: 'write',
    path,
    content: spec.isDiff ? (text.match(/(?<=^\+(?!\+\+ )).*\n?/gm) ?? []).join('') : text,
  };
}

/** A filter such as `.env*` asks for those files, so it counts as reading one. */
function searchedFiles(spec: ToolSpec & { kind: 'search' }, fields: JsonObject, cwd: string): FileAccess[] {
  if (!spec.path) return [];
  const filter = stringOr(spec.filter && fields[spec.filter]).replaceAll('**/', '');
  const names = filter && !filter.startsWith('!') ? [filter, filter.replaceAll('*', '')] : [];
  return asList(fields[spec.path] ?? '.').flatMap((place): FileAccess[] => {
    const path = resolveToolPath(cwd, stringOr(place));
    const filtered = names.map((name): FileAccess => ({ access: 'read', path: resolvePath(path, name) }));
    return [{ access: 'read', path, recursive: true }, ...filtered];
  });
}

const patchText = (spec: ToolSpec & { kind: 'patch' }, input: unknown): string =>
  spec.patch ? requiredText(input, spec.patch) : stringOr(input);

export function decodeTool(table: ToolTable, name: string, input: unknown, cwd: string): Tool {
  const spec = specFor(table, name, input);
  const fields = isObject(input) ? input : {};
  const call = { name, input: input ?? null, files: [] };
  switch (spec?.kind) {
    case 'shell': {
      const command = requiredText(fields, spec.command);
      const shell = spec.shell === 'unknown' ? guessDialect(command, cwd) : spec.shell;
      return { ...call, kind: 'shell', command, shell };
    }
    case 'read':
      return {
        ...call,
        kind: 'read',
        files: [{ access: 'read', path: resolveToolPath(cwd, requiredText(fields, spec.path)) }],
      };
    case 'write': {
      const edits = spec.each ? asList(fields[spec.each] ?? {}).map((edit) => ({ ...fields, ...edit })) : [fields];
      return { ...call, kind: 'write', files: edits.map((edit) => writtenFile(spec, edit, cwd)) };
    }
    case 'patch':
      return { ...call, kind: 'write', files: patchFiles(patchText(spec, input), cwd) };
    case 'search':
      return {
        ...call,
        kind: 'search',
        pattern: stringOr(fields[spec.pattern]),
        files: searchedFiles(spec, fields, cwd),
      };
    case 'fetch':
      return { ...call, kind: 'fetch', url: asList(fields[spec.url]).join('\n') };
    case 'agent':
      return {
        ...call,
        kind: 'agent',
        prompt: stringOr(fields[spec.prompt]),
        agentType: stringOr(fields[spec.agentType]),
      };
    default: {
      const mcp = table.mcp(name);
      return mcp ? { ...call, kind: 'mcp', ...mcp } : { ...call, kind: 'other' };
    }
  }
}

/** Works only where the added text is one run of lines, since otherwise its place is ambiguous. */
function withAddedText(patch: string, content: string): string | undefined {
  const [run, another] = patch.matchAll(/(?:^\+.*\n)+/gm);
  if (!run || another) return undefined;
  const added = `+${content.replace(/\n$/, '').replaceAll('\n', '\n+')}\n`;
  return patch.slice(0, run.index) + added + patch.slice(run.index + run[0].length);
}

/** The host's own arguments after a portable change. */
export function changeInput(table: ToolTable, tool: Tool, change: InputChange): unknown {
  if ('input' in change) return change.input;
  const spec = specFor(table, tool.name, tool.input);
  const withField = (key: string, value: string): JsonObject => ({ ...(tool.input as JsonObject), [key]: value });
  if ('command' in change) {
    if (spec?.kind === 'shell') return withField(spec.command, change.command);
    throw new Error(`rewrite({ command }) needs a shell call, not ${tool.name}`);
  }
  if (spec?.kind === 'write' && spec.content && !spec.each) return withField(spec.content, change.content);
  if (spec?.kind === 'patch') {
    const patch = withAddedText(patchText(spec, tool.input), change.content);
    if (patch) return spec.patch ? withField(spec.patch, patch) : patch;
  }
  throw new Error('rewrite({ content }) needs a call that adds one piece of text to one file');
}
