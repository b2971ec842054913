import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

/** The handlers that Codex finds from `cwd`, as its own review lists them. */
export async function codexHooks(host, cwd) {
  const { child, ended } = host.start({ args: ['app-server', '--disable', 'plugins'], env: {} }, cwd);
  const send = (id, method, params) => child.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  send(1, 'initialize', { clientInfo: { name: 'hookc-tests', version: '0' } });
  for await (const line of createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send(2, 'hooks/list', { cwds: [cwd] });
    if (id !== 2) continue;
    child.stdin.end();
    child.stdout.resume();
    await ended;
    return result.data[0].hooks;
  }
  throw new Error((await ended).output);
}

/** Records in the throwaway home what a user's approval of every handler would. */
export async function approveCodexHooks(host, cwd) {
  const records = (await codexHooks(host, cwd))
    .filter(({ trustStatus }) => trustStatus !== 'trusted')
    .map(({ key, currentHash }) => `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
  appendFileSync(`${host.home}/.codex/config.toml`, records.join(''));
}
