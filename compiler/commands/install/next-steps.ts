import { dirname } from 'node:path';
import { HOSTS } from '../../hosts/index.ts';
import { MANIFEST_FILE, ORIGINALS_FILE } from '../../install/manifest.ts';
import type { Run } from '../../install/run.ts';
import { hostOfConfig } from '../../install/target.ts';
import { GENERATED_FOLDER } from '../../model/output.ts';
import { checkoutAround, commonFolderOf, gitFolderOf } from '../../support/checkouts.ts';
import { ignoredAmong } from '../../support/git.ts';
import { textsOf } from '../../support/json.ts';
import { relativePath } from '../../support/paths.ts';
import { firstFew } from '../../support/text.ts';

type Planned = Run['plans'][number];

function hostSteps({ target, plan }: Planned, { compiled }: Run): string[] {
  const configs = plan.changes
    .map(({ path }) => relativePath(target.root, path))
    .filter((path) => ![MANIFEST_FILE, ORIGINALS_FILE].includes(path) && !GENERATED_FOLDER.test(path));
  const isWorktree = target.isRepo && gitFolderOf(target.root) !== commonFolderOf(target.root);
  return HOSTS.filter((host) => compiled.some((one) => one.host === host)).flatMap((host) => {
    const needsReview = plan.reviews.some((review) => review.host === host.name && review.isOwn);
    const own = target.hosts.find(({ name }) => name === host.name);
    const hasChanged = own?.configFormat?.positionalTrust
      ? needsReview
      : configs.some((path) => path === own?.entryFile || hostOfConfig(target, path)?.name === host.name);
    if (!hasChanged) return [];
    const upgrade = `expect that review even if you approved these hooks before: the new launcher costs ${host.title} users one more`;
    return [
      ...host.nextSteps,
      ...(needsReview && plan.isUpgrade ? [upgrade] : []),
      ...(isWorktree && host.worktreeStep ? [host.worktreeStep] : []),
    ];
  });
}

function reviewSteps({ plan }: Planned): string[] {
  return plan.reviews
    .filter(({ isOwn }) => !isOwn)
    .map(({ host, file, event, fields }) => {
      const title = HOSTS.find(({ name }) => name === host)?.title;
      const shown = textsOf({ ...fields, type: null })[0]?.slice(0, 80);
      return `review your ${event} hook in ${title} again, since its place in ${file} has changed: ${shown}`;
    });
}

/** Git is asked only about new files, which keeps an everyday install quick. */
function gitSteps({ target: { root, isRepo }, plan }: Planned, { edits }: Run): string[] {
  const committed = [...edits, ...plan.changes].filter(({ kind }) => kind !== 'personal');
  if (!isRepo || committed.length === 0) return [];
  const created = committed.filter(({ before }) => before === undefined).map(({ path }) => relativePath(root, path));
  if (!gitFolderOf(root)) {
    const top = created.length > 0 && checkoutAround(dirname(root));
    return top
      ? [`move hookc.yaml to ${top} and install there: hosts do not reliably read hooks below the top of a checkout`]
      : [];
  }
  const ignored = created.length > 0 ? ignoredAmong(root, created) : [];

  const unignore =
    ignored.length > 0
      ? [`stop git from ignoring ${firstFew(ignored, 1)}, or other clones will be without the hooks`]
      : [];
  return [...unignore, 'commit the changes'];
}

/** What only the user can do after a run. */
export const nextSteps = (run: Run): string[] =>
  run.plans.flatMap((planned) => [...hostSteps(planned, run), ...reviewSteps(planned), ...gitSteps(planned, run)]);
