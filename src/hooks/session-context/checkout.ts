import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { checkoutsOf, type Git } from 'hookc';

const MAX_WORKTREES = 5;
/** By the file that git keeps meanwhile. A rebase can also leave the files of a merge or a cherry-pick. */
const OPERATIONS = {
  'rebase-apply/applying': '`git am`',
  'rebase-apply': 'rebase',
  'rebase-merge': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

/** Empty unless git is in the middle of something. */
export async function describeOperation(git: Git): Promise<string> {
  const folder = await git.read('rev-parse', '--absolute-git-dir');
  const found = Object.entries(OPERATIONS).find(([file]) => folder && existsSync(join(folder, file)));
  return found ? `A ${found[1]} is in progress.` : '';
}

/** Empty for a repo with one checkout. */
export function describeWorktrees(root: string): string {
  const own = realpathSync(root);
  const others = checkoutsOf(own).filter((checkout) => checkout !== own);
  if (others.length === 0) return '';
  const rest = others.length > MAX_WORKTREES ? [`and ${others.length - MAX_WORKTREES} more`] : [];
  return [`This checkout is ${own}`, "The repo's other checkouts:", ...others.slice(0, MAX_WORKTREES), ...rest].join(
    '\n',
  );
}
