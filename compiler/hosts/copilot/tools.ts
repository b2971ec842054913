import { isObject, valueAt } from '../../model/values.ts';
import type { ToolSpec, ToolSpecs } from '../kit/tools.ts';

const view: ToolSpec = { kind: 'read', path: 'path' };
const create: ToolSpec = { kind: 'write', path: 'path', content: 'file_text', form: 'whole' };
const grep: ToolSpec = { kind: 'search', pattern: 'pattern', path: 'paths', filter: 'glob' };
const glob: ToolSpec = { kind: 'search', pattern: 'pattern' };
const fetch: ToolSpec = { kind: 'fetch', url: 'url' };
const task: ToolSpec = { kind: 'agent', prompt: 'prompt', agentType: 'agent_type' };

const patch = (input: unknown): ToolSpec =>
  isObject(input) ? { kind: 'patch', patch: 'patch' in input ? 'patch' : 'input' } : { kind: 'patch' };

/** One name covers an edit, a patch, and the diff of a permission request. */
function edit(input: unknown): ToolSpec {
  if (!isObject(input) || 'input' in input) return patch(input);
  if ('diff' in input) return { kind: 'write', path: 'file_path', content: 'diff', form: 'diff' };
  return 'file_text' in input ? create : { kind: 'write', path: 'path', content: 'new_str', old: 'old_str' };
}

const search = (input: unknown): ToolSpec => (valueAt(input, 'path') ? { ...grep, path: 'path' } : grep);

const CLI_TOOLS: ToolSpecs = {
  bash: { kind: 'shell', command: 'command', shell: 'bash' },
  powershell: { kind: 'shell', command: 'command', shell: 'powershell' },
  view,
  create,
  edit,
  str_replace_editor: (input) => (valueAt(input, 'command') === 'view' ? view : edit(input)),
  apply_patch: patch,
  grep: search,
  rg: search,
  glob,
  web_fetch: fetch,
  task,
};

/** A Pascal event key renames the tools but not their arguments. */
const PASCAL_TOOLS: ToolSpecs = {
  Bash: { kind: 'shell', command: 'command', shell: 'unknown' },
  Read: view,
  Write: create,
  Edit: edit,
  Grep: search,
  Glob: glob,
  WebFetch: fetch,
  Agent: task,
};

const VS_CODE_TOOLS: ToolSpecs = {
  run_in_terminal: { kind: 'shell', command: 'command', shell: 'unknown' },
  read_file: { kind: 'read', path: 'filePath' },
  create_file: { kind: 'write', path: 'filePath', content: 'content', form: 'whole' },
  replace_string_in_file: { kind: 'write', path: 'filePath', content: 'newString', old: 'oldString' },
  multi_replace_string_in_file: {
    kind: 'write',
    path: 'filePath',
    content: 'newString',
    old: 'oldString',
    each: 'replacements',
  },
  insert_edit_into_file: { kind: 'write', path: 'filePath', content: 'code' },
  edit_notebook_file: { kind: 'write', path: 'filePath', content: 'newCode' },
  grep_search: { kind: 'search', pattern: 'query', path: 'path', filter: 'includePattern' },
  file_search: { kind: 'search', pattern: 'query' },
  semantic_search: { kind: 'search', pattern: 'query' },
  list_dir: { kind: 'search', pattern: 'path' },
  fetch_webpage: { kind: 'fetch', url: 'urls' },
  runSubagent: { kind: 'agent', prompt: 'prompt', agentType: 'agentName' },
};

/** `<server>-<tool>` is ambiguous when either has a dash. A tool named with underscores is taken to have none. */
export function mcp(name: string): { server: string; tool: string } | undefined {
  const [, server, tool] =
    /^(.+?)\/(.+)$/.exec(name) ??
    /^mcp_(.+?)_(.+)$/.exec(name) ??
    /^(.+)-([^-]*_[^-]*)$/.exec(name) ??
    /^(.+?)-(.+)$/.exec(name) ??
    [];
  return server && tool ? { server, tool } : undefined;
}

export const toolSpecs: ToolSpecs = { ...CLI_TOOLS, ...PASCAL_TOOLS, ...VS_CODE_TOOLS };
