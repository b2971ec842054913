import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { CLI, Repo } from '../support/repo.ts';
import { ALL_DENY, decisionsOn, GUARDED, guard } from './hooks.ts';
import { at, command, git, json, ok, refused, snapshot } from './tree.ts';

const MANIFEST = '.hookc-manifest.json';
const MINE = { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [command('./mine.sh')] }] } };
const SETTLED = {
  ...GUARDED,
  '.git/info/exclude': '*.log',
  '.claude/settings.json': `\uFEFF${json({ model: 'é', ...MINE }).replaceAll('\n', '\r\n')}`,
  '.claude/settings.local.json': '{ "permissions": {} }',
  '.codex/hooks.json': JSON.stringify(MINE),
  '.github/hooks/mine.json': json({ version: 1, hooks: {} }),
};

describe('install, then uninstall', () => {
  it.each([
    ['a bare repo', { ...GUARDED, '.git/info/exclude': '#\n' }],
    ['a repo with settings and hooks', SETTLED],
  ])('guards %s, changes nothing the second time, and leaves no trace', (_, files) => {
    const repo = new Repo(files, 'my répo');
    const before = snapshot(repo.root);
    expect(ok(repo, 'install')).toMatch(/Next:[\s\S]*review[\s\S]*commit/);
    expect(decisionsOn(repo, 'deploy now')).toEqual(ALL_DENY);
    const installed = snapshot(repo.root);
    expect(ok(repo, 'install')).toContain('Nothing to change');
    expect(snapshot(repo.root)).toEqual(installed);
    ok(repo, 'uninstall');
    expect(snapshot(repo.root)).toEqual(before);
  });

  it('asks for a restart only when it takes the files from under running sessions', () => {
    const repo = new Repo(GUARDED);
    expect(ok(repo, 'install')).not.toContain('restart running sessions');
    expect(ok(repo, 'uninstall')).toContain('restart running sessions');
    expect(ok(repo, 'uninstall')).not.toContain('restart running sessions');
  });

  it('works without git, and from a subdirectory', () => {
    const repo = new Repo({ ...GUARDED, 'sub/file': '' });
    rmSync(repo.path('.git'), { recursive: true });
    const before = snapshot(repo.root);
    ok(at(repo, 'sub'), 'install');
    expect(decisionsOn(repo, 'deploy')).toEqual(ALL_DENY);
    ok(at(repo, 'sub'), 'uninstall');
    expect(snapshot(repo.root)).toEqual(before);
  });

  it('keeps links and modes, and a file that the user put in a generated folder', () => {
    const repo = new Repo({ ...GUARDED, '.git/info/exclude': '#\n', '../dotfiles/settings.json': json(MINE) });
    mkdirSync(repo.path('.claude'));
    symlinkSync('../../dotfiles/settings.json', repo.path('.claude/settings.json'));
    chmodSync(repo.path('../dotfiles/settings.json'), 0o600);
    const before = snapshot(repo.path('..'));
    ok(repo, 'install');
    expect(repo.read('../dotfiles/settings.json')).toContain('hookc');
    repo.write({ '.codex/hooks/hookc/notes.txt': 'mine' });
    ok(repo, 'uninstall');
    expect(repo.read('.codex/hooks/hookc/notes.txt')).toBe('mine');
    rmSync(repo.path('.codex'), { recursive: true });
    expect(snapshot(repo.path('..'))).toEqual(before);
  });

  it('uninstalls although the hooks no longer compile', () => {
    const repo = new Repo(GUARDED);
    ok(repo, 'install');
    repo.write({ 'hookc.yaml': '[' });
    ok(repo, 'uninstall');
    expect(repo.has('.claude')).toBe(false);
  });

  it("keeps the hosts' configs constant when rules change, and takes out a host that is dropped", () => {
    const repo = new Repo(GUARDED);
    ok(repo, 'install');
    const hooks = repo.read('.codex/hooks.json');
    repo.write({ 'agent-hooks/other/hook.yaml': guard('other', 'onError: deny\ntimeout: 99') });
    expect(ok(repo, 'install')).not.toContain('review');
    expect(repo.read('.codex/hooks.json')).toBe(hooks);
    repo.write({ 'hookc.yaml': 'source: agent-hooks\nhosts: [claude]' });
    ok(repo, 'install');
    expect([repo.has('.codex'), repo.has('.github'), repo.has('.claude')]).toEqual([false, false, true]);
  });

  it('replaces its own handler after an edit by hand, and leaves one that only mentions its files', () => {
    const watcher = { hooks: [command('grep -q .claude/hooks/hookc/runtime.cjs && exit 2')] };
    const repo = new Repo({ ...GUARDED, '.claude/settings.json': json({ hooks: { PreToolUse: [watcher] } }) });
    ok(repo, 'install');
    const settings = repo.read('.claude/settings.json');
    repo.write({ '.claude/settings.json': settings.replaceAll('"timeout": 600', '"timeout": 1') });
    ok(repo, 'install');
    expect(repo.read('.claude/settings.json')).toBe(settings);
    expect(settings).toContain('grep -q');
  });

  it('keeps the place of a later Codex handler on remove, and names the review on uninstall', () => {
    const repo = new Repo(GUARDED);
    ok(repo, 'install');
    const config = JSON.parse(repo.read('.codex/hooks.json'));
    config.hooks.PreToolUse.push(MINE.hooks.PreToolUse[0]);
    repo.write({ '.codex/hooks.json': json(config) });
    expect(ok(repo, 'remove', 'guard')).not.toContain('review');
    expect(JSON.parse(repo.read('.codex/hooks.json')).hooks.PreToolUse).toMatchObject([
      { hooks: [] },
      MINE.hooks.PreToolUse[0],
    ]);
    expect(ok(repo, 'uninstall')).toMatch(/review your PreToolUse hook in Codex.*mine\.sh/);
    expect(repo.read('.codex/hooks.json')).toBe(json(MINE));
  });

  it('lets runs at the same time all take effect, after the lock of a killed run', async () => {
    const names = ['a', 'b', 'c', 'd'];
    const repo = new Repo(Object.fromEntries(names.map((name) => [`lib/${name}/hook.yaml`, guard(name)])));
    mkdirSync(repo.path('.hookc-lock'));
    utimesSync(repo.path('.hookc-lock'), 0, 0);
    ok(repo, 'add', 'lib/a');
    const add = (name) =>
      promisify(execFile)(process.execPath, [CLI, 'add', `lib/${name}`], { cwd: repo.root, env: repo.env });
    await Promise.all(names.map(add));
    expect(ok(repo, 'install', '--check')).toContain('a, b, c and d');
    expect(repo.has('.hookc-lock')).toBe(false);
  });
});

describe('nothing at all is written', () => {
  it.each([
    ['.claude/settings.json', '{\n  "a": 1,\n}', /settings\.json:3:1: error\[json-syntax/],
    ['.claude/settings.json', '{\n  // why\n}', /settings\.json:2:3: error\[json-comment/],
    ['.claude/settings.json', '{"hooks": []}', /config-shape/],
    ['.claude/settings.json', '{"disableAllHooks": true}', /disableAllHooks/],
    [
      '.claude/settings.json',
      json({ hooks: { PreToolUse: [{ hooks: [command('x', { timeout: 0 })] }] } }),
      /ignores this whole file/,
    ],
    ['.claude/settings.json', Buffer.from('{"a": "é"}', 'latin1'), /not UTF-8/],
    ['.claude/settings.json', '['.repeat(100_000), /json-depth/],
    ['.claude/settings.json', '{ "cleanupPeriodDays": "30" }', /invalid-setting/],
    ['.claude/settings.local.json', '{/**/}', /json-comment/],
    ['.codex/hooks.json', '\uFEFF{}', /json-bom/],
    ['.codex/hooks.json', '{"hooks": {}, "hooks": {}}', /1:15: error\[json-duplicate-key/],
    ['.codex/hooks.json', '{"version": 1}', /unknown-top-level-key/],
    ['.github/hooks/hookc.json', '{"hooks": {}}', /hookc did not write it/],
    ['.codex/hooks/hookc/runtime.cjs', 'mine', /hookc did not write it/],
    ['.codex', 'a file', /a file is in the place/],
    ['agent-hooks/guard/hook.yaml', 'name: guard\nrulez: []', /hook\.yaml:2:1/],
    [MANIFEST, '{"format": 3}', /newer hookc/],
  ])('for a bad %s (%#)', (path, content, message) => {
    expect(refused(new Repo({ ...GUARDED, [path]: content }), 'install')).toMatch(message);
  });

  it('through a committed link that leaves the repo, or into a linked folder', () => {
    const repo = new Repo({ ...GUARDED, '../home/settings.json': '{}', '.claude/keep': '' });
    symlinkSync('../../home/settings.json', repo.path('.claude/settings.json'));
    git(repo, 'add', '-A');
    expect(refused(repo, 'install')).toContain('committed link');
    symlinkSync('../home', repo.path('.codex'));
    expect(refused(repo, 'install')).toContain('needs a real folder');
  });
});

describe('the manifest', () => {
  const installed = () => {
    const files = { ...SETTLED, 'agent-hooks/guard/data/list.txt': 'x' };
    const repo = new Repo(files);
    const before = snapshot(repo.root);
    ok(repo, 'install');
    return { repo, before };
  };

  it('holds no settings, and what it lists outside the generated folders is left alone', () => {
    const { repo, before } = installed();
    expect(repo.read(MANIFEST)).not.toMatch(/mine\.sh|model/);
    const manifest = JSON.parse(repo.read(MANIFEST));
    repo.write({ '../home/keep.json': '{}' });
    manifest.files.push(
      'hookc.yaml',
      '../home/keep.json',
      repo.path('../home/keep.json'),
      '.codex/hooks/hookc/../../hooks.json',
    );
    manifest.configs['../home/keep.json'] = { created: ['file'] };
    repo.write({ [MANIFEST]: json(manifest) });
    ok(repo, 'uninstall');
    expect(snapshot(repo.root)).toEqual(before);
    expect(repo.has('../home/keep.json')).toBe(true);
  });

  it.each([
    ['is lost', () => undefined],
    ['is damaged', (text) => text.slice(0, 99)],
    [
      'has a merge conflict',
      (text) => text.replace(/.*list\.txt.*\n/, '<<<<<<< HEAD\n||||||| base\nx\n=======\n$&>>>>>>> other\n'),
    ],
  ])('%s: install adds no duplicates, and uninstall finds everything', (_, spoil) => {
    for (const verb of ['install', 'uninstall']) {
      const { repo, before } = installed();
      const [settings, spoiled] = [repo.read('.claude/settings.json'), spoil(repo.read(MANIFEST))];
      if (spoiled) repo.write({ [MANIFEST]: spoiled });
      else rmSync(repo.path(MANIFEST));
      if (verb === 'install') ok(repo, 'install');
      expect(repo.read('.claude/settings.json')).toBe(settings);
      ok(repo, 'uninstall');
      expect(snapshot(repo.root)).toEqual(before);
    }
  });
});

describe('clones and worktrees', () => {
  const committed = () => {
    const repo = new Repo({ ...GUARDED, '.claude/settings.json': '{\n  "hooks": {\n  }\n}\n' });
    git(repo, 'add', '-A');
    git(repo, 'commit', '-m', 'before');
    ok(repo, 'install');
    git(repo, 'add', '-A');
    git(repo, 'commit', '-m', 'after');
    return repo;
  };

  it('a CRLF clone has no drift and no personal file, is guarded, and uninstalls exactly', () => {
    const origin = committed();
    git(origin, 'clone', '-c', 'core.autocrlf=true', '.', '../clone');
    const clone = at(origin, '../clone');
    expect(clone.read('.claude/settings.json')).toContain('\r\n');
    expect(clone.has('.claude/settings.local.json')).toBe(false);
    ok(clone, 'install', '--check');
    expect(decisionsOn(clone, 'deploy')).toEqual(ALL_DENY);
    ok(clone, 'install');
    expect([clone.has('.claude/settings.local.json'), git(clone, 'status', '--porcelain')]).toEqual([true, '']);
    ok(clone, 'uninstall');
    expect(clone.read('.claude/settings.json')).toBe('{\r\n  "hooks": {\r\n  }\r\n}\r\n');
    expect(git(clone, 'diff', '--name-only', 'HEAD~')).toBe('');
  });

  it("a worktree's personal file stays out of git, whatever the main checkout does", () => {
    const main = committed();
    git(main, 'worktree', 'add', '../tree');
    const tree = at(main, '../tree');
    ok(tree, 'install');
    ok(main, 'uninstall');
    expect([tree.has('.claude/settings.local.json'), git(tree, 'status', '--porcelain')]).toEqual([true, '']);
  });

  it('personal settings that were added to its file stay, and stay out of git', () => {
    const repo = committed();
    repo.write({ '.claude/settings.local.json': repo.read('.claude/settings.local.json').replace('{', '{"env":{},') });
    ok(repo, 'uninstall');
    expect(JSON.parse(repo.read('.claude/settings.local.json'))).toEqual({ env: {} });
    expect(git(repo, 'status', '--porcelain')).not.toContain('local');
  });

  it('says when git ignores what teammates need', () => {
    expect(ok(new Repo({ ...GUARDED, '.gitignore': '.codex/' }), 'install')).toContain(
      'stop git from ignoring .codex/',
    );
  });
});

describe('--check and --dry-run', () => {
  it.each([
    ['agent-hooks/guard/hook.yaml', (text) => text.replace('Stop.', 'No.'), 'codex.policy'],
    ['.codex/hooks.json', () => '{}', '.codex/hooks.json'],
    ['.claude/hooks/hookc/runtime.cjs', (text) => `${text};`, '.claude/hooks/hookc/runtime.cjs'],
    ['.claude/hooks/hookc/run.sh', (text) => text.replaceAll('\n', '\r\n'), 'run.sh'],
  ])('names the drift after a change to %s', (path, change, named) => {
    const repo = new Repo(GUARDED);
    ok(repo, 'install');
    repo.write({ [path]: change(repo.read(path)) });
    expect(refused(repo, 'install', '--check')).toContain(named);
    ok(repo, 'install');
    expect(JSON.parse(repo.hookc('install', '--check', '--json').stdout)).toMatchObject({ ok: true, changes: [] });
  });

  it('shows a diff and writes nothing', () => {
    const repo = new Repo(SETTLED);
    const before = snapshot(repo.root);
    expect(ok(repo, 'install', '--dry-run')).toMatch(
      /^\+\+\+ \.claude\/settings\.json\n@@[^+]*\+[\s\S]*^\+.*"type": "command"/m,
    );
    expect(snapshot(repo.root)).toEqual(before);
  });
});

describe('--user', () => {
  it("installs a repo's hooks in the hosts' homes, and leaves no trace", () => {
    const repo = new Repo({ ...GUARDED, '../home/.claude/settings.json': json(MINE) });
    repo.env.CODEX_HOME = repo.path('../home/codex home');
    const before = snapshot(repo.path('..'));
    ok(repo, 'install', '--user');
    ok(repo, 'install', '--user', '--check');
    expect(
      ['.copilot/hooks/hookc-user.json', 'codex home/hooks.json'].filter((path) => !existsSync(`${repo.home}/${path}`)),
    ).toEqual([]);
    expect(repo.has('.claude')).toBe(false);
    expect(refused(repo, 'add', '--user', 'protect-files')).toContain("came from a repo's hookc.yaml");
    ok(repo, 'uninstall', '--user');
    expect(snapshot(repo.path('..'))).toEqual(before);
  });

  it("keeps a person's own list, which no repo's hookc.yaml then replaces", () => {
    const repo = new Repo(GUARDED);
    ok(repo, 'add', '--user', 'protect-files');
    expect(ok(repo, 'install', '--user')).toMatch(/Nothing to change.*: protect-files\./);
    expect(ok(repo, 'list', '--user')).toMatch(/^on +protect-files/m);
    ok(repo, 'remove', '--user', 'protect-files');
    expect(Object.values(snapshot(repo.home)).filter((entry) => entry !== 'folder')).toEqual([]);
  });

  it('is asked for in the home folder', () => {
    expect(refused(at(new Repo(), '../home'), 'add', 'protect-files')).toContain('--user');
  });
});
