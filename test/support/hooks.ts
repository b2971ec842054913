import { stringify } from 'yaml';
import { HOST_EVENTS, promptCall, readCall, shellCall, startCall, stopCall, writeCall } from './payloads.ts';
import { Repo } from './repo.ts';

/** The files of one hook under src/hooks. Rules are on `before-tool` and numbered unless they say otherwise. */
export function hookFiles(name, { rules = [], files = {}, ...rest }) {
  const numbered = rules.map((rule, index) => ({ id: `r${index}`, event: 'before-tool', ...rule }));
  const all = { 'hook.yaml': stringify({ name, description: 'A hook.', ...rest, rules: numbered }), ...files };
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [`src/hooks/${name}/${path}`, text]));
}

/** A repo with these hooks, by name, built and copied in. */
export const repoWith = (hooks, files = {}, folder = undefined) =>
  new Repo(
    Object.assign({}, files, ...Object.entries(hooks).map(([name, hook]) => hookFiles(name, hook))),
    folder,
  ).buildAndCopy();

/** Fires portable events in one host's dialect, through the host's command line. */
export const agentIn = (repo, host, options = {}) =>
  agent(repo, host, (event, payload) => repo.fire(host, HOST_EVENTS[event][host], payload, options));

/** The same through `Repo#answer`, for tests of what the rules decide. */
export const quickAgentIn = (repo, host, options = {}) =>
  agent(repo, host, (event, payload) => repo.answer(host, HOST_EVENTS[event][host], payload, options));

function agent(repo, host, fire) {
  return {
    fire,
    shell: (command) => fire('before-tool', shellCall(host, repo.root, command)),
    read: (path) => fire('before-tool', readCall(host, repo.root, path)),
    write: (path, content) => fire('before-tool', writeCall(host, repo.root, path, content)),
    wrote: (path) => fire('after-tool', writeCall(host, repo.root, path)),
    prompt: (text) => fire('prompt', promptCall(host, repo.root, text)),
    start: () => fire('session-start', startCall(host, repo.root)),
    stop: (continued) => fire('stop', stopCall(host, repo.root, continued)),
  };
}
