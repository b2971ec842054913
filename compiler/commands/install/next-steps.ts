import { basename, dirname } from 'node:path';
import { HOSTS } from '../../hosts/index.ts';
import { MANIFEST_FILE, ORIGINALS_FILE } from '../../install/manifest.ts';
import type { InstallPlan } from '../../install/plan.ts';
import type { InstallRun } from '../../install/run.ts';
import { hostOfConfig } from '../../install/scope.ts';
import { GENERATED_FOLDER } from '../../model/output.ts';
import { START_FILES } from '../../model/runtime.ts';
import { checkoutAround, commonFolderOf, gitFolderOf } from '../../support/checkouts.ts';
import { ignoredAmong } from '../../support/git.ts';
import { stringsIn } from '../../support/json.ts';
import { relativePath } from '../../support/paths.ts';
import { firstFew } from '../../support/text.ts';

function hostSteps({ scope, ...plan }: InstallPlan, { compiled }: InstallRun): string[] {
  const configs = plan.changes
    .map(({ path }) => relativePath(scope.root, path))
    .filter((path) => ![MANIFEST_FILE, ORIGINALS_FILE].includes(path) && !GENERATED_FOLDER.test(path));
  const isWorktree = scope.isRepo && gitFolderOf(scope.root) !== commonFolderOf(scope.root);
  return HOSTS.filter((host) => compiled.some((one) => one.host === host)).flatMap((host) => {
    const needsReview = plan.reviews.some((review) => review.host === host.name && review.isOwn);
    const own = scope.hosts.find(({ name }) => name === host.name);
    const hasChanged = own?.configFormat?.positionalTrust
      ? needsReview
      : configs.some((path) => path === own?.entryFile || hostOfConfig(scope, path)?.name === host.name);
    if (!hasChanged) return [];
    const upgrade = `expect that review even if you approved these hooks before: the new launcher costs ${host.title} users one more`;
    return [
      ...host.nextSteps,
      ...(needsReview && plan.isUpgrade ? [upgrade] : []),
      ...(isWorktree && host.worktreeStep ? [host.worktreeStep] : []),
    ];
  });
}

function reviewSteps({ reviews }: InstallPlan): string[] {
  return reviews
    .filter(({ isOwn }) => !isOwn)
    .map(({ host, file, event, fields }) => {
      const title = HOSTS.find(({ name }) => name === host)?.title;
      const shown = stringsIn({ ...fields, type: null })[0]?.slice(0, 80);
      return `review your ${event} hook in ${title} again, since its place in ${file} has changed: ${shown}`;
    });
}

/** A host that read its config at the start goes on calling a launcher whose files are gone. */
function restartSteps({ plans }: InstallRun): string[] {
  const isRemoved = plans.some(({ scope, changes }) =>
    changes.some(
      ({ path, after }) =>
        after === undefined &&
        basename(path) === START_FILES.sh &&
        GENERATED_FOLDER.test(relativePath(scope.root, path)),
    ),
  );
  return isRemoved
    ? ['restart running sessions; until then they may say that hookc could not start, and block under `onError: deny`']
    : [];
}

/** Git is asked only about new files, which keeps an everyday install quick. */
function gitSteps({ scope: { root, isRepo }, changes }: InstallPlan, { edits }: InstallRun): string[] {
  const committed = [...edits, ...changes].filter(({ kind }) => kind !== 'personal');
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
export const nextSteps = (run: InstallRun): string[] => [
  ...restartSteps(run),
  ...run.plans.flatMap((plan) => [...hostSteps(plan, run), ...reviewSteps(plan), ...gitSteps(plan, run)]),
];
