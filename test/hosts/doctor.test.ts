import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { driver as claude } from '../../compiler/hosts/claude/driver.ts';
import { driver as codex } from '../../compiler/hosts/codex/driver.ts';
import { driver as copilot } from '../../compiler/hosts/copilot/driver.ts';
import { Patient } from '../doctor/patient.ts';
import { hostTrusting } from './support/sandbox.ts';

const command = (more = {}) => ({ type: 'command', command: 'echo > fired', ...more });
const pre = (handler, group = {}, top = {}) => ({ ...top, hooks: { PreToolUse: [{ ...group, hooks: [handler] }] } });

const errorCodes = (repo) =>
  repo
    .findings()
    .filter(({ severity }) => severity === 'error')
    .map(({ code }) => code);

/** Records the review of every handler, with the keys and hashes that Codex itself lists. */
async function approveAll(host, cwd) {
  const { child, ended } = host.start({ args: ['app-server'], env: {} }, cwd);
  const send = (id, method, params) => child.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  send(1, 'initialize', { clientInfo: { name: 'test', version: '1' } });
  for await (const line of createInterface({ input: child.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send(2, 'hooks/list', { cwds: [cwd] });
    if (id !== 2) continue;
    const { hooks } = result.data[0];
    const records = hooks.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    appendFileSync(`${host.home}/.codex/config.toml`, records.join(''));
    child.stdin.end();
    child.stdout.resume();
    await ended;
    return hooks.length;
  }
}

describe("doctor and Codex's reviews", () => {
  test('agree on the key and hash of every kind of handler', async () => {
    const variants = [
      { timeout: 5, statusMessage: 'Prüfen "…"', async: true, additionalContextLimit: 0 },
      { onFailure: 'block', commandWindows: 'other', note: 'ignored' },
      { onFailure: 'continue', additionalContextLimit: 2500, statusMessage: null },
      { timeout: 0 },
      { type: 'mcp_tool', command: undefined, server: 's', tool: 't', input: { b: { z: 1, a: [2] }, a: 'x' } },
      { type: 'mcp_tool', command: undefined, server: 's', tool: 't' },
    ];
    const hooks = {
      PreToolUse: [
        { matcher: 'Bash', hooks: variants.map(command) },
        { matcher: '', hooks: [command()] },
      ],
      UserPromptSubmit: [{ matcher: 'ignored', hooks: [command()] }],
      PreCompact: [{ matcher: null, hooks: [command({ additionalContextLimit: 5 })] }],
      SessionEnd: [{ matcher: 'other', hooks: [command({ timeout: 10, async: true })] }],
      Interrupt: [{ matcher: 'ignored', hooks: [command()] }],
    };
    const inline = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\ntimeout = 7\n';
    const repo = new Patient({ '.codex/hooks.json': { hooks }, '.codex/config.toml': inline });
    const host = hostTrusting(codex, repo.root, repo.home);
    expect(errorCodes(repo)).toEqual(['unreviewed-hook', 'unreviewed-hook']);
    expect(await approveAll(host, repo.root)).toBe(12);
    expect(errorCodes(repo)).toEqual([]);
  });

  test('agree that a displaced handler no longer runs', async () => {
    const config = pre(command());
    const repo = new Patient({ '.codex/hooks.json': config });
    const host = hostTrusting(codex, repo.root, repo.home);
    await approveAll(host, repo.root);
    config.hooks.PreToolUse.unshift({ hooks: [command({ command: 'true' })] });
    repo.put({ '.codex/hooks.json': config });
    await host.play({ cwd: repo.root, needsReview: true, steps: [{ shell: 'touch ran' }] });
    expect(['ran', 'fired'].map((name) => repo.has(name))).toEqual([true, false]);
    expect(errorCodes(repo)).toEqual(['unreviewed-hook', 'unreviewed-hook']);
  });
});

describe('doctor reports an error exactly when the hook does not fire', () => {
  const [SETTINGS, HOOKS, GUARD] = ['.claude/settings.json', '.codex/hooks.json', '.github/hooks/guard.json'];
  const commented = (config) => `// A note.\n${JSON.stringify(config)}`;
  test.each(
    [
      [claude, true, { [SETTINGS]: pre(command(), { matcher: 'Write, Bash' }) }],
      [claude, false, { [SETTINGS]: pre(command(), { matcher: '/Bash/' }) }],
      [claude, false, { [SETTINGS]: pre(command(), {}, { model: 5 }) }],
      [
        claude,
        true,
        {
          [SETTINGS]: pre(command(), {}, { disableAllHooks: true }),
          '.claude/settings.local.json': { disableAllHooks: false },
        },
      ],
      [codex, true, { [HOOKS]: pre(command(), { matcher: '(?i)bash' }) }],
      [codex, false, { [HOOKS]: pre(command(), { matcher: 'Bash | Edit' }) }],
      [codex, false, { [HOOKS]: pre(command()), '.codex/config.toml': '[features]\nhooks = false\n' }],
      [copilot, true, { [GUARD]: pre(command(), { matcher: '*' }) }],
      [copilot, false, { [GUARD]: pre(command(), { matcher: '^bash$' }) }],
      [copilot, false, { [GUARD]: commented(pre(command())) }],
      [copilot, false, { '.github/copilot/settings.json': commented(pre(command())) }],
      [copilot, true, { '~/.copilot/settings.json': commented(pre(command())) }],
      [copilot, false, { [GUARD]: pre(command()), '.github/copilot/settings.json': { disableAllHooks: true } }],
    ].map(([driver, fires, files]) => ({ driver, fires, files })),
  )('$driver.host, case %#', async ({ driver, fires, files }) => {
    const repo = new Patient(files);
    const host = hostTrusting(driver, repo.root, repo.home);
    if (driver === codex) await approveAll(host, repo.root);
    await host.play({ cwd: repo.root, needsReview: true, steps: [{ shell: 'touch ran' }] });
    const seen = {
      ran: repo.has('ran'),
      fired: repo.has('fired'),
      healthy: errorCodes(repo).length === 0,
    };
    expect(seen).toEqual({ ran: true, fired: fires, healthy: fires });
  });
});
