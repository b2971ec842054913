import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { HOSTS } from '../hosts/index.ts';
import { textsOf } from '../support/json.ts';
import { checkoutAt, ignoredAmong } from './git.ts';
import type { Run } from './run.ts';
import { hostOfConfig } from './target.ts';

type Planned = Run['plans'][number];

const inRoot = (root: string, path: string): string => relative(root, path).replaceAll('\\', '/');

function hostSteps({ target, plan }: Planned, { compiled }: Run): string[] {
  const configs = plan.changes
    .map(({ path }) => inRoot(target.root, path))
    .filter((path) => !/^\.hookc|hookc(?:-user)?\//.test(path));
  const isWorktree = target.isRepo && checkoutAt(target.root)?.isWorktree;
  return HOSTS.filter((host) => compiled.some((one) => one.host === host)).flatMap((host) => {
    const needsReview = plan.reviews.some((review) => review.host === host.name && review.isOwn);
    const hasChanged = host.positionalTrust
      ? needsReview
      : configs.some((path) => hostOfConfig(target, path)?.name === host.name);
    return hasChanged ? [...host.nextSteps, ...(isWorktree && host.worktreeStep ? [host.worktreeStep] : [])] : [];
  });
}

function reviewSteps({ plan }: Planned): string[] {
  return plan.reviews
    .filter(({ isOwn }) => !isOwn)
    .map(({ host, file, event, value }) => {
      const title = HOSTS.find(({ name }) => name === host)?.title;
      const shown = textsOf({ ...Object(value), type: null })[0]?.slice(0, 80);
      return `review your ${event} hook in ${title} again, since its place in ${file} has changed: ${shown}`;
    });
}

function checkoutAbove(root: string): string | undefined {
  const parent = dirname(root);
  return parent === root ? undefined : existsSync(join(parent, '.git')) ? parent : checkoutAbove(parent);
}

/** Git is asked only about new files, which keeps an everyday install quick. */
function gitSteps({ target: { root, isRepo }, plan }: Planned, { edits }: Run): string[] {
  const committed = [...edits, ...plan.changes].filter(({ kind }) => kind !== 'personal');
  if (!isRepo || committed.length === 0) return [];
  const created = committed.filter(({ before }) => before === undefined).map(({ path }) => inRoot(root, path));
  if (!checkoutAt(root)) {
    const top = created.length > 0 && checkoutAbove(root);
    return top
      ? [`move hookc.yaml to ${top} and install there: hosts do not reliably read hooks below the top of a checkout`]
      : [];
  }
  const ignored = created.length > 0 ? ignoredAmong(root, created) : [];
  const more = ignored.length > 1 ? ` and ${ignored.length - 1} more` : '';
  const unignore =
    ignored.length > 0
      ? [`stop git from ignoring ${ignored[0]}${more}, or other clones will be without the hooks`]
      : [];
  return [...unignore, 'commit the changes'];
}

/** What only the user can do after a run. */
export const nextSteps = (run: Run): string[] =>
  run.plans.flatMap((planned) => [...hostSteps(planned, run), ...reviewSteps(planned), ...gitSteps(planned, run)]);
