import { chmodSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.ts';
import { ALL_DENY, decisionsOn, GUARDED } from './hooks.ts';
import { at, command, git, json, ok, refused, snapshot } from './tree.ts';

describe('nothing of hookc stays in the git folder', () => {
  const traces = (repo) =>
    Object.entries(snapshot(repo.path('.git')))
      .filter(([path, content]) => /hookc/.test(path) || (path.endsWith('exclude') && /hookc/.test(content)))
      .map(([path]) => path);

  it.each([[['uninstall']], [['remove', 'guard']]])('after %j, in a checkout and its worktree', (args) => {
    const repo = new Repo(GUARDED);
    git(repo, 'add', '-A');
    git(repo, 'commit', '-m', 'first');
    git(repo, 'worktree', 'add', '../linked');
    const linked = at(repo, '../linked');
    for (const checkout of [repo, linked]) {
      ok(checkout, 'install');
      expect(decisionsOn(checkout, 'deploy')).toEqual(ALL_DENY);
    }
    ok(linked, ...args);
    expect(traces(repo).filter((path) => path.startsWith('worktrees'))).toEqual([]);
    expect(traces(repo)).toContain('hookc');
    ok(repo, ...args);
    expect(traces(repo)).toEqual([]);
  });

  it('with --user, where the home is a repo', () => {
    const repo = new Repo(GUARDED);
    const home = at(repo, '../home');
    git(home, 'init');
    ok(repo, 'install', '--user');
    ok(repo, 'uninstall', '--user');
    expect([...traces(repo), ...traces(home)]).toEqual([]);
  });
});

describe('an imported hook whose script is called in place', () => {
  const imported = (line) => {
    const repo = new Repo({
      '.claude/settings.json': json({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [command(line)] }] } }),
      'tools/guard.sh': '#!/bin/sh\ncd "$(dirname "$0")"\nexit 2\n',
    });
    chmodSync(repo.path('tools/guard.sh'), 0o755);
    expect(ok(repo, 'import', '--port')).toContain('script-stays');
    ok(repo, 'install');
    rmSync(repo.path('tools/guard.sh'));
    return repo;
  };

  it.each(['"$CLAUDE_PROJECT_DIR"/tools/guard.sh', 'cd "$CLAUDE_PROJECT_DIR" && sh tools/guard.sh 2>&1'])(
    'is refused once the script is gone, as a handler and as a ported rule: %s',
    (line) => {
      const repo = imported(line);
      for (const host of ['claude', 'codex']) {
        repo.write({ 'hookc.yaml': `source: agent-hooks\nhosts: [${host}]\n` });
        expect(refused(repo, 'install')).toMatch(/error\[missing-script\]: there is no tools\/guard\.sh/);
      }
      ok(repo, 'remove', 'guard');
    },
  );

  it('is only warned about where git ignores the script, since a fresh clone lacks it', () => {
    const repo = imported('"$CLAUDE_PROJECT_DIR"/tools/guard.sh').write({ '.gitignore': 'tools\n' });
    expect(ok(repo, 'install', '--check')).toContain('warning[missing-script]');
  });
});
