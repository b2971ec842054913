import { join } from 'node:path';
import type { Target } from '../bundle/targets.ts';
import { installedInRepo } from '../emit/destination.ts';
import { plansFor } from '../emit/dispatcher.ts';
import { planFile } from '../runtime/plan.ts';
import { readIfPresent } from '../support/disk.ts';
import { withLf } from '../support/text.ts';

/** Whether a rule or file of the hook is not installed as it is written now. Only some of its tests are played, so they may miss that. */
export function isStale(target: Target, root: string): boolean {
  const destination = installedInRepo(target.host);
  const installed = (...path: string[]): string => withLf(readIfPresent(join(root, ...path)));
  const lacksRule = plansFor(target.host, [target], destination).some(({ event, rules }) => {
    const plan = installed(destination.runtime, planFile(target.host.name, event));
    return rules.some((rule) => !plan.includes(withLf(JSON.stringify(rule))));
  });
  return (
    lacksRule ||
    target.files.some(({ path, content }) => installed(destination.folderOf(target), path) !== withLf(content))
  );
}
