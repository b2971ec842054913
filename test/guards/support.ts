import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { handleIn } from '../support/engine.ts';
import { HOST_EVENTS, readCall, shellCall, writeCall } from '../support/payloads.ts';
import { Repo } from '../support/repo.ts';

// Every command in these tests is text in a payload. None is ever executed.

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

export const judge = (repo, host, payload, home = repo.home) =>
  handleIn(repo, host, HOST_EVENTS['before-tool'][host], payload, { env: { HOME: home } });

export const casesIn = (name) =>
  readFileSync(`test/fixtures/corpus/${name}.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
