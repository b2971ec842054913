import { HOST_EVENTS, shellCall } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';

export const guard = (name = 'guard', more = '') => `name: ${name}
description: A guard.
options: { word: { type: string, default: Stop. } }
rules:
  - { id: deploy, event: before-tool, when: { command: deploy }, deny: '{options.word}' }
${more}`;

/** A repo with one hook of its own. */
export const GUARDED = { 'hookc.yaml': 'source: agent-hooks\n', 'agent-hooks/guard/hook.yaml': guard() };

/** What each host's last handler says about a command. */
export const decisionsOn = (repo, text) =>
  HOST_NAMES.map((host) => {
    const event = HOST_EVENTS['before-tool'][host];
    const handler = repo.handlers(host, event).at(-1);
    return handler && repo.fire(host, event, shellCall(host, repo.root, text), { handler }).decision;
  });

export const ALL_DENY = HOST_NAMES.map(() => 'deny');
