import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Performer } from '../../compiler/engine/actions/performer.ts';
import { dispatch } from '../../compiler/engine/dispatch.ts';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { planFile } from '../../compiler/model/policy.ts';
import { HOST_EVENTS, readCall, shellCall, writeCall } from '../support/payloads.ts';
import { Repo, readReply } from '../support/repo.ts';

// Every command in these tests is text in a payload. None is ever executed.
const require = createRequire(import.meta.url);

/** A repo with bundled hooks installed, and a home folder called `user`. */
export function guardedRepo(hooks, files = {}) {
  const repo = new Repo(files);
  repo.home = join(repo.home, 'user');
  repo.env.HOME = repo.home;
  mkdirSync(repo.home);
  const { status, output } = repo.hookc('add', ...[hooks].flat());
  if (status !== 0) throw new Error(output);
  return repo;
}

/** A case in the corpus's format as a host's payload. Its /repo and /home/user become the scratch folders. */
export function payloadFor(repo, host, { tool, path, content, command, shell }) {
  const moved = (text) => text.replace(/(?<![\w.])\/repo\b/g, repo.root).replaceAll('/home/user', repo.home);
  if (tool === 'read') return readCall(host, repo.root, moved(path));
  if (path) return writeCall(host, repo.root, moved(path), content);
  const call = shellCall(host, repo.root, moved(command));
  if (shell !== 'powershell' || host === 'codex') return call;
  return host === 'claude' ? { ...call, tool_name: 'PowerShell' } : { ...call, toolName: 'powershell' };
}

/** Judges a payload in this process, with the built plan, scripts and shell analysis. */
export async function judge(repo, host, payload, home = repo.home) {
  const { codec, layout } = HOSTS.find(({ name }) => name === host);
  const folder = repo.path(`${layout.folder}/hooks/hookc`);
  const plan = JSON.parse(readFileSync(`${folder}/${planFile(host, HOST_EVENTS['before-tool'][host])}`, 'utf8'));
  const services = new Performer({ folder, host, require, load: (file) => require(`${folder}/${file}`) });
  process.env.HOME = home;
  return readReply(await dispatch({ plan, codec, services, folder }, payload));
}

export const casesIn = (name) =>
  readFileSync(`test/fixtures/corpus/${name}.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
