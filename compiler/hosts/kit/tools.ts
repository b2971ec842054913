import type { Folders } from '../../model/codec.ts';
import type { InputChange } from '../../model/decisions.ts';
import type { Tool } from '../../model/event.ts';
import type { FileAccess, ShellDialect } from '../../model/subjects.ts';
import { asList, isObject, type JsonObject, stringOr } from '../../model/values.ts';
import { addedLines, addedPositions, currentText, linesOf, replaceLines } from '../../support/edits.ts';
import { addedByHunks, patchFiles, withAddedText } from '../../support/patch.ts';
import { resolvePath, withHome } from '../../support/paths.ts';
import { guessDialect } from './dialect.ts';

/** Which of a tool's arguments mean what. */
export type ToolSpec =
  | { kind: 'shell'; command: string; shell: ShellDialect | 'unknown' }
  | { kind: 'read'; path: string }
  /** `content` is the whole file, a unified diff, or a part of the file that replaces the argument `old`. */
  | {
      kind: 'write';
      path: string;
      content?: string;
      form?: 'whole' | 'diff';
      old?: string;
      removes?: boolean;
      each?: string;
    }
  /** Without `patch`, the whole input is the patch. */
  | { kind: 'patch'; patch?: string }
  /** Without `path`, the tool lists names and reads no file. */
  | { kind: 'search'; pattern: string; path?: string; filter?: string }
  | { kind: 'fetch'; url: string }
  | { kind: 'agent'; prompt: string; agentType: string };

/** By tool name. A function serves a name whose meaning depends on the arguments. */
export type ToolSpecs = Record<string, ToolSpec | ((input: unknown) => ToolSpec)>;

export interface ToolTable {
  specs: ToolSpecs;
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

const resolveToolPath = ({ cwd, home }: Folders, path: string): string => resolvePath(cwd, withHome(path, home));

/** The rest of the first and last line that `part` lies in. A patch shows whole lines, so an edit must too. */
function restOfLines(path: string, part: string): [head: string, tail: string] {
  const text = (part && currentText(path)?.replaceAll('\r\n', '\n')) || '';
  const start = text.indexOf(part);
  if (!text || start < 0 || text.includes(part, start + 1)) return ['', ''];
  const end = start + part.length;
  const lineStart = start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1;
  return [text.slice(lineStart, start), text.slice(end, text.indexOf('\n', end) + 1 || undefined)];
}

function writtenFile(
  spec: ToolSpec & { kind: 'write' },
  fields: JsonObject,
  folders: Folders,
  isDone: boolean,
): FileAccess {
  const path = resolveToolPath(folders, requiredText(fields, spec.path));
  if (spec.removes) return { access: 'write', path, removed: true, recursive: true };
  const [text, old] = [stringOr(fields[spec.content ?? '']), stringOr(fields[spec.old ?? ''])];
  if (spec.form === 'whole') return { access: 'write', path, content: text, whole: true };
  if (spec.form === 'diff')
    return { access: 'write', path, content: addedByHunks(`\n${text.replace(/^(?:---|\+\+\+) .*/gm, '')}`) };
  const [head, tail] = restOfLines(path, old && (isDone ? text : old));
  return { access: 'write', path, content: addedLines(head + old + tail, head + text + tail) };
}

/** A filter such as `.env*` asks for those files, so it counts as reading one. */
function searchedFiles(spec: ToolSpec & { kind: 'search' }, fields: JsonObject, folders: Folders): FileAccess[] {
  if (!spec.path) return [];
  const filter = stringOr(spec.filter && fields[spec.filter]).replaceAll('**/', '');
  const names = filter && !filter.startsWith('!') ? [filter, filter.replaceAll('*', '')] : [];
  return asList(fields[spec.path] ?? '.').flatMap((place): FileAccess[] => {
    const path = resolveToolPath(folders, stringOr(place));
    const filtered = names.map((name): FileAccess => ({ access: 'read', path: resolvePath(path, name) }));
    return [{ access: 'read', path, recursive: true }, ...filtered];
  });
}

const patchText = (spec: ToolSpec & { kind: 'patch' }, input: unknown): string =>
  spec.patch ? requiredText(input, spec.patch) : stringOr(input);

/** `isDone` when the call has run, so that the disk shows its result. */
export function decodeTool(table: ToolTable, name: string, input: unknown, folders: Folders, isDone: boolean): Tool {
  const { cwd } = folders;
  const spec = specFor(table, name, input);
  const fields = isObject(input) ? input : {};
  const text = (key: string): string => stringOr(fields[key]);
  const call = { name, input: input ?? null, files: [] };
  switch (spec?.kind) {
    case 'shell': {
      const command = requiredText(fields, spec.command);
      const shell = spec.shell === 'unknown' ? guessDialect(command, cwd) : spec.shell;
      return { ...call, kind: 'shell', command, shell };
    }
    case 'read': {
      const path = resolveToolPath(folders, requiredText(fields, spec.path));
      return { ...call, kind: 'read', files: [{ access: 'read', path }] };
    }
    case 'write': {
      const edits = spec.each ? asList(fields[spec.each] ?? {}).map((edit) => ({ ...fields, ...edit })) : [fields];
      return { ...call, kind: 'write', files: edits.map((edit) => writtenFile(spec, edit, folders, isDone)) };
    }
    case 'patch':
      return { ...call, kind: 'write', files: patchFiles(patchText(spec, input), cwd) };
    case 'search':
      return { ...call, kind: 'search', pattern: text(spec.pattern), files: searchedFiles(spec, fields, folders) };
    case 'fetch':
      return { ...call, kind: 'fetch', url: asList(fields[spec.url]).join('\n') };
    case 'agent':
      return { ...call, kind: 'agent', prompt: text(spec.prompt), agentType: text(spec.agentType) };
    default: {
      const mcp = table.mcp(name);
      return mcp ? { ...call, kind: 'mcp', ...mcp } : { ...call, kind: 'other' };
    }
  }
}

/** An edit's arguments, with `content` in place of the lines that it adds. The lines that it keeps must stay. */
function withEditedText(
  oldKey: string,
  newKey: string,
  { input, files }: Tool,
  content: string,
): JsonObject | undefined {
  const fields = input as JsonObject;
  const old = stringOr(fields[oldKey]);
  const [head, tail] = restOfLines(files[0]?.path ?? '', old);
  const [before, lines] = [head + old + tail, linesOf(head + stringOr(fields[newKey]) + tail)];
  const after = replaceLines(lines, addedPositions(linesOf(before), lines), content);
  if (after === undefined) return undefined;
  const keepsRest = after.startsWith(head) && after.slice(head.length).endsWith(tail);
  return keepsRest
    ? { ...fields, [newKey]: after.slice(head.length, after.length - tail.length) }
    : { ...fields, [oldKey]: before, [newKey]: after };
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
  if (spec?.kind === 'write' && spec.content && !spec.each) {
    const input = spec.old
      ? withEditedText(spec.old, spec.content, tool, change.content)
      : withField(spec.content, change.content);
    if (input) return input;
  }
  if (spec?.kind === 'patch' && tool.files.filter(({ content }) => content).length === 1) {
    const patch = withAddedText(patchText(spec, tool.input), change.content);
    if (patch) return spec.patch ? withField(spec.patch, patch) : patch;
  }
  throw new Error('rewrite({ content }) needs a call that adds one piece of text to one file');
}
