import type { Protocol } from '../../model/codec.ts';
import { tell } from '../../model/decisions.ts';
import { isOptedIn, performCommand, performProtocol } from './command.ts';
import type { Perform } from './task.ts';

const NEEDS_OPT_IN =
  "Skipped, because it would run this repository's own code. If you trust the repository, run: git config hookc.trusted true";

/** Carries out actions for real. `protocols` are by the name of their host. */
export const performer =
  (runScript: Perform, protocols: Record<string, Protocol | undefined>): Perform =>
  async (task) => {
    const { action, needsOptIn } = task.rule;
    if (needsOptIn && !(await isOptedIn(task))) return [tell(NEEDS_OPT_IN)];
    if (action.kind === 'script') return runScript(task);
    if (action.kind === 'protocol') return performProtocol(action, task, protocols[action.protocol] as Protocol);
    return 'argv' in action ? performCommand(action, task) : [];
  };
