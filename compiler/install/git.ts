import { basename, dirname, join, resolve } from 'node:path';
import { gitFolderOf } from '../support/checkouts.ts';
import { readIfPresent, readTextIfPresent } from '../support/disk.ts';
import { isFile, namesIn } from '../support/probe.ts';
import { type Change, textChange } from './change.ts';

export interface Checkout {
  /** This checkout's own part of the git folder. */
  gitFolder: string;
  /** The part that all worktrees share. */
  commonFolder: string;
  /** The exclude file, which all worktrees share. */
  excludeFile: string;
  isWorktree: boolean;
}

/** Undefined unless `root` is the top of a checkout. */
export function checkoutAt(root: string): Checkout | undefined {
  const found = gitFolderOf(root);
  if (!found) return undefined;
  const gitFolder = resolve(found);
  const common = String(readIfPresent(join(gitFolder, 'commondir')) ?? '.').trim();
  const commonFolder = resolve(gitFolder, common);
  return { gitFolder, commonFolder, excludeFile: join(commonFolder, 'info', 'exclude'), isWorktree: common !== '.' };
}

/** The tops of the main checkout and of every linked worktree of the repo at `top`. */
export function checkoutsOf(top: string): string[] {
  const checkout = checkoutAt(top);
  if (!checkout) return [];
  const { commonFolder } = checkout;
  const linked = namesIn(join(commonFolder, 'worktrees')).flatMap((name) => {
    const folder = join(commonFolder, 'worktrees', name);
    const link = isFile(join(folder, 'gitdir')) && String(readIfPresent(join(folder, 'gitdir'))).trim();
    return link ? dirname(resolve(folder, link)) : [];
  });
  return basename(commonFolder) === '.git' ? [dirname(commonFolder), ...linked] : linked;
}

/** Each worktree has lines of its own, so that uninstalling in one does not expose another's file. */
export function excludeChange({ gitFolder, excludeFile }: Checkout, wanted: string[], unwanted: string[]): Change[] {
  const linesFor = (path: string): string => `# hookc (${basename(gitFolder)})\n/${path}\n`;
  const before = readTextIfPresent(excludeFile);
  let text = before ?? '';
  for (const lines of unwanted.map(linesFor)) text = text.replace(lines, '');
  for (const lines of wanted.map(linesFor)) if (!text.includes(lines)) text = lines + text;
  return text === (before ?? '') ? [] : textChange('personal', excludeFile, before, text || undefined);
}
