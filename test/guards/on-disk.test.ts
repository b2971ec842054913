import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { promptCall, shellCall } from '../support/payloads.ts';
import { guardedRepo, payloadFor } from './support.ts';

/** Through the launcher, so that the pre-check has its say too. */
const fire = (repo, call) => repo.answer('claude', 'PreToolUse', payloadFor(repo, 'claude', call));
const random = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(4).slice(0, length);

describe('protect-secrets', () => {
  const repo = guardedRepo('protect-secrets', { 'api/.env': '', 'api/main.py': '', 'dist/.env': '', 'docs/a.md': '' });
  repo.write({ [`${repo.home}/.ssh/id_rsa`]: '' });
  symlinkSync('../api/.env', repo.path('docs/settings'));

  test.each([
    [{ tool: 'read', path: '/repo/docs/settings' }, 'deny'],
    [{ tool: 'write', path: '/repo/docs/settings' }, 'deny'],
    [{ command: 'cat docs/settings' }, 'deny'],
    [{ command: 'cd docs && cat settings' }, 'deny'],
    [{ command: 'rm docs/settings' }, 'pass'],
    [{ command: 'cat api/.e*' }, 'deny'],
    [{ command: 'cat api/*' }, 'pass'],
    [{ command: 'cat ~/.ssh/*' }, 'deny'],
    [{ command: 'cp -r ~/.ssh /tmp/keys' }, 'deny'],
    [{ command: 'rm -r api' }, 'deny'],
    [{ command: 'rm -r dist' }, 'pass'],
    [{ command: 'grep -r PORT .' }, 'pass'],
    [{ command: 'grep -rh PORT .' }, 'deny'],
    [{ command: 'grep -r --no-filename PORT api' }, 'deny'],
    [{ command: 'rg -uu -I PORT' }, 'deny'],
    [{ command: 'rg -I PORT' }, 'pass'],
    [{ command: 'grep -rh PORT dist' }, 'pass'],
    [{ command: 'grep -rhl PORT .' }, 'pass'],
    [{ command: "grep -rh --include='*.py' PORT ." }, 'pass'],
    [{ command: "grep -rh --exclude='.env*' --exclude-dir=docs PORT ." }, 'pass'],
    [{ command: "find . -name '*env' -exec cat {} +" }, 'deny'],
    [{ command: 'python -m json.tool .env' }, 'deny'],
    [{ command: 'dotenv -f .env list' }, 'deny'],
    [{ command: 'dotenv get KEY' }, 'deny'],
    [{ command: 'dotenv -f .env.example list' }, 'pass'],
    [{ command: 'dotenv -f .env run -- pytest' }, 'pass'],
    [{ command: 'grep -f .env a.txt' }, 'deny'],
    [{ command: 'grep -vf.env a.txt' }, 'deny'],
    [{ command: `echo ghp_${random(36)} | tee notes.txt` }, 'deny'],
    [{ command: `sed -i s/ghp_${random(36)}/removed/ notes.txt` }, 'pass'],
  ])('%j is a %s', (call, decision) => {
    expect(fire(repo, call).decision).toBe(decision);
  });

  test.each([
    ['GitHub token', `ghp_${random(36)}`],
    ['Anthropic API key', `sk-ant-api03-${random(80)}`],
    ['Stripe key', `sk_live_${random(24)}`],
    ['private key', `-----BEGIN RSA PRIVATE KEY-----\n${random(64)}\n`],
    ['private key', `-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES,0F\n\n${random(64)}\n`],
  ])('names a %s without repeating it', (name, secret) => {
    const replies = [
      fire(repo, { path: '/repo/a.ts', content: `key = "${secret}"` }),
      fire(repo, { command: `cat > a.ts <<'E'\n${secret}\nE` }),
      repo.answer('claude', 'UserPromptSubmit', promptCall('claude', repo.root, `use ${secret}`)),
    ];
    for (const { decision, reason, stdout } of replies) {
      expect({ decision, named: reason.includes(name) }).toEqual({ decision: 'deny', named: true });
      expect(stdout).not.toContain(random(20));
    }
  });

  test.each([
    'AKIAIOSFODNN7EXAMPLE',
    `ghp_${'x'.repeat(36)}`,
    '-----BEGIN PRIVATE KEY-----\nPaste the key from the console here, with its line breaks\n',
  ])('lets the placeholder %j be written', (content) => {
    expect(fire(repo, { path: '/repo/README.md', content }).decision).toBe('pass');
  });
});

describe('protect-files', () => {
  const repo = guardedRepo('protect-files', {
    'web/yarn.lock': '',
    'web/package.json': '',
    '../sibling/.git/HEAD': '',
    'node_modules/a/yarn.lock': '',
    'target/package/Cargo.lock': '',
    '../clone/yarn.lock': '',
  });

  test.each([
    ['jq . a > package-lock.json', 'deny'],
    ['mv web app', 'pass'],
    ['git mv web frontend', 'pass'],
    ['git rm -r web', 'pass'],
    ['rm -rf web', 'pass'],
    ['rm -rf web/yarn.lock', 'deny'],
    ["find . -name '*.lock' -delete", 'deny'],
    ['find web -type f -exec sed -i s/a/b/ {} +', 'deny'],
    ['cp web/yarn.lock /tmp/', 'pass'],
    ['git show HEAD:yarn.lock > /tmp/yarn.lock', 'pass'],
    ['cp web/yarn.lock "$(mktemp -d)/yarn.lock"', 'pass'],
    ['cp web/yarn.lock ../sibling/', 'deny'],
    ['rm -f .git/refs/heads/main.lock .git/worktrees/a/index.lock', 'pass'],
    ['rm -rf .git/rebase-merge .git/worktrees/a/rebase-apply', 'pass'],
    ['rm -f .git/refs/heads/main', 'deny'],
    ['npx hookc add protect-secrets --option files=[]', 'ask'],
    ['pnpm hookc add notify --hosts=codex', 'ask'],
    ['hookc add notify && hookc install && hookc new mine', 'pass'],
    ['git config --local hookc.trusted true', 'ask'],
    ['git config --get hookc.trusted', 'pass'],
    ['claude plugin disable guards', 'ask'],
    ['codex plugin remove guards', 'ask'],
    ['copilot plugin uninstall guards', 'ask'],
    ['claude plugin list', 'pass'],
    ['echo x > agent-hooks/protect-files/hook.yaml', 'ask'],
    ['cp -r mine agent-hooks/protect-secrets', 'ask'],
    ['hookc new block-dangerous-commands', 'ask'],
    ['hookc add ../mine/protect-files', 'ask'],
    ['echo x > agent-hooks/mine/hook.yaml; rm -r agent-hooks', 'pass'],
    ['cd .git && rm config', 'deny'],
    ['rm -rf node_modules target ../clone', 'pass'],
    ['cp web/yarn.lock /tmp/old.txt; git diff web/yarn.lock', 'pass'],
    ['git restore web/yarn.lock && yarn', 'pass'],
    ['rm -f npm* go*', 'pass'],
    ['git commit -am x && git gc', 'pass'],
    ['echo {} > .claude/settings.json', 'ask'],
    ['mv .claude/hooks /tmp/off', 'ask'],
    ['sed -i /hooks/d ~/.codex/config.toml', 'ask'],
    ['pnpm hookc uninstall', 'ask'],
    ['mkdir -p .claude/commands && echo x > .claude/commands/a.md', 'pass'],
    ['echo x > .github/workflows/ci.yml', 'pass'],
  ])('%j is a %s', (command, decision) => {
    expect(fire(repo, { command }).decision).toBe(decision);
  });
});

describe('block-dangerous-commands', () => {
  const repo = guardedRepo('block-dangerous-commands');
  symlinkSync(repo.home, repo.path('home'));

  test('follows a symlink on the way to the target, but not the target itself', () => {
    expect(fire(repo, { command: 'rm -rf home/Documents' }).decision).toBe('deny');
    expect(fire(repo, { command: 'rm -rf home' }).decision).toBe('pass');
  });

  test('guards the checkout that the agent has moved to, but not a plain folder', () => {
    repo.write({ '../other/.git/HEAD': '', '../other/src/a.ts': '', '../plain/a.txt': '' });
    const decide = (cwd, command) => repo.answer('claude', 'PreToolUse', shellCall('claude', repo.path(cwd), command));
    expect(decide('../other/src', 'rm -rf ../.git').decision).toBe('deny');
    expect(decide('../other', 'rm -rf src').decision).toBe('pass');
    expect(decide('../plain', 'rm -rf *').decision).toBe('pass');
  });

  test('denies a command past a limit, and says so', () => {
    const { decision, reason } = repo.answer(
      'claude',
      'PreToolUse',
      shellCall('claude', repo.root, 'eval '.repeat(200)),
    );
    expect(decision).toBe('deny');
    expect(reason).toContain('levels deep');
  });
});
