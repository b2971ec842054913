import type { Tool } from '../../../model/event.ts';
import type { FileAccess } from '../../../model/subjects.ts';
import { isObject, type JsonObject, stringOr } from '../../../model/values.ts';
import { resolvePath } from '../../../support/paths.ts';

/** A tool call as Claude Code would have made it. The first of `names` that a matcher selects is the one reported. */
export interface ClaudeCall {
  names: string[];
  input: unknown;
}

/** For each file that a patch updates, the lines that it takes out. */
function removedByPatch(patch: string, cwd: string): Map<string, string> {
  const removed = new Map<string, string[]>();
  let current: string[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, action, path = ''] = /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(line.trim()) ?? [];
    if (action) current = [];
    if (action === 'Update') removed.set(resolvePath(cwd, path), current);
    if (line.startsWith('-')) current.push(line.slice(1));
  }
  return new Map([...removed].map(([path, lines]) => [path, lines.join('\n')]));
}

function writeCalls({ input, files }: Tool, cwd: string): ClaudeCall[] {
  const fields: JsonObject = isObject(input) ? input : { command: input };
  const removed = removedByPatch(stringOr(fields.command ?? fields.input), cwd);
  const callFor = ({ path, content = '', removed: isGone }: FileAccess): ClaudeCall => {
    const old = isGone ? '' : (fields.old_str ?? fields.oldString ?? removed.get(path));
    if (old === undefined) return { names: ['Write'], input: { file_path: path, content } };
    // Claude Code has no tool that deletes, so a guard on either of its writing tools gets to see a deletion.
    const names = isGone ? ['Edit', 'Write'] : ['Edit'];
    const text = fields.new_str ?? fields.newString ?? content;
    return { names, input: { file_path: path, old_string: old, new_string: text, replace_all: false } };
  };
  return files.map(callFor);
}

/** Another host's tool call in Claude Code's terms: one call for each file. */
export function callsFor(tool: Tool, cwd: string): ClaudeCall[] {
  const one = (name: string, input: unknown): ClaudeCall[] => [{ names: [name], input }];
  switch (tool.kind) {
    case 'shell':
      return [{ names: tool.shell === 'bash' ? ['Bash'] : ['PowerShell', 'Bash'], input: { command: tool.command } }];
    case 'write':
      return writeCalls(tool, cwd);
    case 'read':
      return tool.files.flatMap(({ path }) => one('Read', { file_path: path }));
    case 'search': {
      const places = tool.files.filter(({ recursive }) => recursive);
      if (places.length === 0) return one('Glob', { pattern: tool.pattern });
      return places.flatMap(({ path }) => one('Grep', { pattern: tool.pattern, path }));
    }
    case 'fetch':
      return tool.url.split('\n').flatMap((url) => one('WebFetch', { url, prompt: '' }));
    case 'mcp':
      return one(`mcp__${tool.server}__${tool.tool}`, tool.input);
    case 'agent':
      return one('Agent', { description: '', prompt: tool.prompt, subagent_type: tool.agentType });
    case 'other':
      return one(tool.name, tool.input);
  }
}
