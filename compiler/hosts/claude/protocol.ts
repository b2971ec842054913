import type { Protocol } from '../../model/codec.ts';
import { decisions } from './protocol/decisions.ts';
import { payloads } from './protocol/payloads.ts';

/** Runs a command that was written as a Claude Code hook on any host. */
export const protocol: Protocol = {
  payloads,
  environment: (event, hookFolder) => ({ CLAUDE_PROJECT_DIR: event.root, CLAUDE_PLUGIN_ROOT: hookFolder }),
  decisions,
};
