// Projects that load without a fault, and yet would not do what their author meant.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { CLI, Repo } from '../support/repo.ts';

const hookFile = (name, yaml) => ({
  [`src/hooks/${name}/hook.yaml`]: `name: ${name}\ndescription: A hook.\n${yaml}\n`,
});
const rule = (lines) => `rules:\n  - id: r\n    event: before-tool\n    ${lines.replaceAll('\n', '\n    ')}`;
const inTest = (line) => `${rule('deny: No.')}\ntests:\n  - expect: deny\n    ${line}`;
const option = (value) => `options:\n  o:\n    type: command\n    default: ${value}\n${rule("run: ['{options.o}']")}`;
const problemsOf = (repo) => JSON.parse(repo.hookc('validate', '--json').stdout).diagnostics;

describe('text that means something else', () => {
  // hook.yaml, and part of the warning's fix
  const MISREAD = [
    [rule('deny: Ask in #platform for access.'), "'Ask in #platform for access.'"],
    [rule('deny: See PR # 12'), "'See PR # 12'"],
    [rule('deny: No.\nwhen:\n  content: todo| # fixme'), "'todo| # fixme'"],
    [rule('deny: No.\nwhen:\n  write:\n    - notes #1.md'), "'notes #1.md'"],
    [rule('deny: No.\nwhen:\n  content: [0-9]'), "'[0-9]'"],
    [rule('deny: No.\nwhen:\n  write:\n    - a\n      - b'), 'line up'],
    [rule('deny: No.\nwhen:\n  write: [a\n    b]'), 'comma'],
    [rule('run: [ruff, --select=E,F]'), "'--select=E,F'"],
    [inTest('shell: git commit -m "fix # one"'), `'git commit -m "fix # one"'`],
    [inTest('shell: ! grep x y'), "'! grep x y'"],
    [inTest('powershell: &git push'), "'&git push'"],
    [inTest('read: "C:\\temp\\notes"'), "'C:\\temp\\notes'"],
    [inTest('mcp: a/b\n    input: { text: Hello, world }'), "'Hello, world'"],
    [option('[chmod, 0755]'), "'0755'"],
    [option("[wc, '{path}']"), "rule's command"],
    [rule("run: [ls, '{dir}']"), '{path}, {files}'],
    [rule("run: [jq, '{name}', '{dir}/a.json']"), '<dir>'],
    [rule("run: [sh, -c, 'cd {repo_root} && ls']"), '<repo_root>'],
    [rule("deny: 'Not { path }.'"), 'did you mean {path}?'],
    [rule('deny: Not {tool.command}.'), '{event.x}'],
  ];
  const HONEST = [
    rule('deny: No. # reword this\nmode: warn # for now\ntimeout: 5 #seconds'),
    rule("deny: 'Ask in #platform.' #ok\nmode: warn #for now"),
    rule("deny: Don't use C#, or issue#1. # it's banned"),
    rule("deny: No.\nwhen: { write: [a,b], content: 'a{2}b{1,3}' }"),
    rule("run: [find, ., -exec, wc, '{}', +]"),
    rule("run: [awk, -F, ',', '{print}']"),
    rule(`run: [sh, -c, "echo \${HOME} | awk '{print}' | jq -r '{name}'"]`),
    rule("run: [git, show, 'HEAD@{1}', '@{upstream}', 'HEAD^{tree}']"),
    rule("run: [curl, -w, '%{http_code}', '{{.Name}}', '{{end}}', '\\p{Lu}{2}', '*.{js,ts}']"),
    rule("run: [gh, api, 'repos/{owner}/{repo}']"),
    rule(`run: [python3, -c, 'print(f"{name}")']`),
  ];
  const all = [...MISREAD.map(([yaml]) => yaml), ...HONEST];
  const problems = problemsOf(
    new Repo(
      Object.assign(
        { 'hookc.yaml': 'hooks: #all\n  set:\n    mode: warn #soon\n    options:\n      o: Ask in #ops\n' },
        hookFile('set', `options: { o: { type: string } }\n${rule("deny: '{options.o}'")}`),
        ...all.map((yaml, index) => hookFile(`h${index}`, yaml)),
      ),
    ),
  );
  const about = (yaml) => problems.filter(({ file }) => file.includes(`/h${all.indexOf(yaml)}/`));

  test.each(MISREAD)('warns: %j', (yaml, fix) => {
    expect(about(yaml)).toMatchObject([{ severity: 'warning', fix: expect.stringContaining(fix) }]);
  });
  test.each(HONEST)('is quiet: %j', (yaml) => expect(about(yaml)).toEqual([]));
  test('warns in hookc.yaml', () => {
    expect(problems.filter(({ file }) => file === 'hookc.yaml')).toMatchObject([{ code: 'yaml-misread', line: 5 }]);
  });
});

test('only the hosts in use are checked', () => {
  const files = {
    ...hookFile('compact', 'rules: [{ id: r, event: before-compact, deny: No. }]'),
    ...hookFile('notes', rule('ask: Sure?\nwhen: { tool: fetch }')),
    ...hookFile('own', "rules: [{ id: r, event: [stop, 'codex:Stpo'], script: a.ts }]"),
    'src/hooks/own/claude/a.ts': 'export default () => {};',
    'src/hooks/own/codex/hooks.json': '{',
    'src/hooks/own/copilot/hook.json': '{}',
    ...hookFile('idle', `hosts: [claude, codex]\n${rule('deny: No.\nhosts: claude')}`),
  };
  const repo = new Repo({ ...files, 'hookc.yaml': 'hosts: [claude]' });
  expect(problemsOf(repo)).toEqual([]);
  repo.write({ 'hookc.yaml': 'hooks: { compact: &only { hosts: claude }, notes: *only, own: *only }' });
  expect(problemsOf(repo)).toMatchObject([{ code: 'nothing-to-run', file: 'src/hooks/idle/hook.yaml' }]);
});

test("a package's own hookc.yaml is reported, from the root and from inside", () => {
  const config = 'hosts: claude\nhooks: { protect-files: {} }\n';
  const others = ['ignored', 'clone', 'src/hooks/h/cases', 'node_modules/x'];
  const repo = new Repo({
    ...Object.fromEntries(['.', 'packages/web', ...others].map((folder) => [`${folder}/hookc.yaml`, config])),
    ...hookFile('h', rule('deny: No.')),
    '.gitignore': 'ignored\n',
  });
  spawnSync('git', ['init', repo.path('clone')]);
  const reported = (cwd, ...args) => {
    const { stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { cwd: repo.path(cwd), env: repo.env });
    return `${stdout}${stderr}`.match(/\S+(?=:1:1: warning\[nested-project\])/g);
  };
  for (const command of ['validate', 'install', 'doctor'])
    expect(reported('.', command), command).toEqual(['packages/web/hookc.yaml']);
  expect(reported('packages/web', 'install')).toEqual(['hookc.yaml']);
  expect(reported('clone', 'validate')).toBeNull();
});

test("a test's repo and home are not temporary folders, and a killed run's are removed by the next", () => {
  const outside = rule("deny: No.\nwhen: { write: ['/**', '!./**', '!/tmp/**'] }");
  const cases = '[{ write: ~/.bashrc, expect: deny }, { write: a, expect: pass }, { write: /tmp/a, expect: pass }]';
  const repo = new Repo(hookFile('h', `hosts: claude\n${outside}\ntests: ${cases}`));
  repo.env.XDG_RUNTIME_DIR = inject('ordinaryFolder');
  const scratch = new URL('../../compiler/support/scratch.ts', import.meta.url);
  const killed = `require('node:fs').writeSync(1, require('${scratch.pathname}').makeScratch()); process.kill(process.pid, 9)`;
  const left = String(spawnSync(process.execPath, ['--require', 'tsx/cjs', '-e', killed], { env: repo.env }).stdout);
  expect(left).toContain('hookc-');
  expect(repo.hookc('test')).toMatchObject({ status: 0 });
  expect(readdirSync(dirname(left)).filter((name) => left.endsWith(name))).toEqual([]);
});
