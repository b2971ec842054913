import type { FileAccess } from '../model/subjects.ts';
import { resolvePath } from './portable-paths.ts';

/** The tool trims each header line, so a padded one counts. */
const HEADER = /\n[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to):[^\S\n]*(\S[^\n]*)/;

/** `lines` starts with a newline. Whole-text replacements are far quicker than a loop over a large file's lines. */
function addedText(lines: string): string | undefined {
  const added = lines.replace(/\n(?!\+)[^\n]*/g, '');
  return added ? `${added.slice(2).replaceAll('\n+', '\n')}\n`.replaceAll('\r\n', '\n') : undefined;
}

/** The files that an apply_patch text changes, each with the text added to it. A move gives both of its paths. */
export function patchFiles(patch: string, cwd: string): FileAccess[] {
  const files: FileAccess[] = [];
  const parts = `\n${patch}`.split(HEADER);
  for (let at = 1; at < parts.length; at += 3) {
    const [action, name = '', lines = ''] = parts.slice(at, at + 3);
    const previous = files.at(-1);
    if (action === 'Move to' && previous) previous.removed = true;
    const file: FileAccess = { access: 'write', path: resolvePath(cwd, name.trim()) };
    const content = addedText(lines);
    files.push(action === 'Delete File' ? { ...file, removed: true } : content ? { ...file, content } : file);
  }
  return files;
}
