import type { FileAccess } from '../sdk/subjects.ts';
import { resolvePath } from './paths.ts';

/** The tool trims each header line, so a padded one counts. */
const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/s;

/** The files that an apply_patch text changes, each with the text added to it. A move gives both of its paths. */
export function patchFiles(patch: string, cwd: string): FileAccess[] {
  const files: FileAccess[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const current = files.at(-1);
    if (line.startsWith('+')) {
      if (current && !current.removed) current.content = `${current.content ?? ''}${line.slice(1)}\n`;
      continue;
    }
    const [, action, name = ''] = HEADER.exec(line) ?? [];
    if (!name.trim()) continue;
    if (action === 'Move to' && current) current.removed = true;
    const path = resolvePath(cwd, name.trim());
    files.push(action === 'Delete File' ? { access: 'write', path, removed: true } : { access: 'write', path });
  }
  return files;
}
