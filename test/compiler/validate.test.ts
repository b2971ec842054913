import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';

const HEAD = 'description: A hook.\n';
const rule = (text) => `${HEAD}rules:\n  - { id: r, ${text} }\n`;
const guard = (when) => rule(`event: before-tool, deny: No., when: ${when}`);
const script = rule('event: before-tool, script: check.ts');
const native = (host, config) => ({
  [`${host}/hooks.json`]: typeof config === 'string' ? config : JSON.stringify(config),
});
const claudeGroup = (group) =>
  native('claude', { hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'true' }], ...group }] } });

// name, hook.yaml after its name, code, part of the message or fix, other files
const MISTAKES = [
  ['event-typo', rule('event: befor-tool, deny: x'), 'unknown-event', 'did you mean before-tool?'],
  ['host-event', rule('event: PreToolUse, deny: x'), 'unknown-event', 'did you mean before-tool?'],
  ['camel-event', rule('event: agentStop, deny: x'), 'unknown-event', 'did you mean stop?'],
  [
    'native-typo',
    rule('event: "claude:WorktreeRemve", run: [x]'),
    'unknown-event',
    'did you mean claude:WorktreeRemove?',
  ],
  ['native-host', rule('event: "claud:Setup", run: [x]'), 'unknown-event', 'did you mean claude?'],
  ['key-typo', rule('event: stop, deny: x, mathcer: y'), 'unknown-key', 'did you mean matcher?'],
  ['action-typo', rule('event: stop, deni: x'), 'unknown-key', 'did you mean deny?'],
  ['required-typo', rule('evnt: stop, deny: x'), 'unknown-key', 'did you mean event?'],
  ['no-event', rule('deny: x'), 'missing-key', '"event" is missing'],
  ['no-action', rule('event: stop'), 'missing-action', 'deny, ask'],
  ['two-actions', rule('event: stop, deny: x, tell: y'), 'several-actions', 'two rules'],
  ['bad-host', `hosts: [cluade]\n${rule('event: stop, deny: x')}`, 'unknown-value', 'did you mean claude?'],
  ['twin-ids', `${rule('event: stop, deny: x')}  - { id: r, event: stop, deny: y }\n`, 'duplicate-id', '"r"'],
  ['bad-regex', guard('{ content: "(" }'), 'invalid-regex', 'Unterminated group'],
  ['backspace', guard('{ content: "\\bkey" }'), 'never-matches', 'single quotes'],
  ['program-line', guard('{ command: git push }'), 'never-matches', 'args'],
  ['args-line', guard('{ command: { args: reset --hard } }'), 'never-matches', 'each operand alone'],
  ['regex-as-glob', guard("{ write: '^secrets/' }"), 'never-matches', 'not a regular expression'],
  ['as-in-gitignore', guard('{ write: [/etc/, //data, /dist/] }'), 'absolute-glob', './dist/'],
  ['content-of-read', guard("{ read: '*.md', content: x }"), 'never-matches', 'use write'],
  ['globs-in-one', guard("{ write: '*.a, *.b' }"), 'never-matches', 'as a list'],
  ['no-such-kind', guard('{ match: { tool.kind: Bash } }'), 'never-matches', 'shell, read'],
  ['content-of-command', guard('{ command: git, content: WIP }'), 'never-matches', 'tool.command'],
  ['empty-unless', guard('{ command: git }, unless: {}'), 'empty-value', 'excuses everything'],
  ['unseen-tool', guard('{ tool: fetch }'), 'tool-via-shell', 'Codex does a fetch through the shell'],
  ['operator', rule("event: stop, require: [npm, test, '&&', npm, run, lint]"), 'shell-line', '[sh, -c,'],
  ['assignment', rule('event: stop, require: [CI=1, npm, test]'), 'shell-line', 'CI=1'],
  ['fence', `\`\`\`yaml\n${HEAD}`, 'yaml-syntax', 'code fence'],
  ['no-break-space', 'description:\u00a0A hook.\nrules: []\n', 'yaml-syntax', 'no-break spaces'],
  [
    'host-folder-case',
    script,
    'unread-config',
    'rename it to claude',
    { 'check.ts': 'export default () => {};', 'Claude/check.ts': '' },
  ],
  [
    'imported-override',
    script,
    'unread-config',
    'does not replace lib.ts',
    { 'check.ts': "export { default } from './lib.ts';", 'lib.ts': 'export default () => {};', 'claude/lib.ts': '' },
  ],
  [
    'native-relative',
    `hosts: claude\n${HEAD}`,
    'missing-script',
    '/hooks/x.cjs',
    { ...claudeGroup({ hooks: [{ type: 'command', command: 'node x.cjs' }] }), 'claude/x.cjs': '' },
  ],
  ['flag-as-arg', guard('{ command: { args: [--force] } }'), 'never-matches', 'flags'],
  ['bare-flag', guard('{ command: { flags: [force] } }'), 'never-matches', 'dashes'],
  ['only-negative', guard('{ write: "!a" }'), 'never-matches', 'only subtract'],
  ['parent-glob', guard('{ write: ../a }'), 'never-matches', 'repo root'],
  ['wrong-kind', guard('{ tool: mcp, write: a }'), 'never-matches', 'mcp'],
  ['wrong-condition', rule('event: stop, deny: x, when: { write: a }'), 'never-matches', 'before-tool'],
  ['wrong-field', guard('{ match: { url: x } }'), 'unknown-field', 'did you mean tool.url?'],
  ['bare-star', guard('{ write: *.lock }'), 'yaml-syntax', 'single quotes'],
  ['bare-bang', guard('{ write: [a, !b] }'), 'yaml-syntax', 'single quotes'],
  ['bare-placeholder', guard('{ write: {options.x} }'), 'wrong-type', 'single quotes'],
  ['tab', `${HEAD}rules:\n\t- id: r\n`, 'yaml-syntax', 'spaces'],
  [
    'option-typo',
    `options: { paths: { type: array } }\n${guard('{ write: "{options.path}" }')}`,
    'unknown-option',
    'did you mean paths?',
  ],
  [
    'option-type',
    `options: { n: { type: number, default: many } }\n${rule('event: stop, deny: x')}`,
    'wrong-type',
    'number',
  ],
  ['prefix-typo', rule('event: stop, deny: "{option.x}"'), 'unknown-placeholder', '{options.x}'],
  ['no-path', rule('event: stop, deny: "{path}"'), 'unknown-placeholder', 'stop has no {path}'],
  ['shell-line', rule('event: stop, require: npm test'), 'shell-line', '[npm, test]'],
  ['injection', rule('event: after-tool, run: [sh, -c, "wc {path}"]'), 'unsafe-placeholder', '"$1"'],
  ['unsupported', rule('event: session-start, deny: x'), 'unsupported-action', 'another event'],
  ['one-host-lacks', rule('event: before-compact, deny: x'), 'unsupported-action', 'hosts: [claude]'],
  ['idle-host', rule('event: stop, deny: x, hosts: [claude]'), 'nothing-to-run', 'copilot, codex'],
  ['nothing', HEAD, 'nothing-to-run', 'add a rule'],
  ['no-script', script, 'missing-script', 'did you mean chek.ts?', { 'chek.ts': '' }],
  ['script-outside', rule('event: stop, script: ../x.ts'), 'missing-script', "into the hook's folder"],
  ['no-data', rule('event: stop, require: [sh, "{hook}/x.sh"]'), 'missing-script', 'x.sh'],
  ['script-syntax', script, 'script-error', 'Unexpected', { 'check.ts': 'export default () => { ] };' }],
  [
    'script-import',
    script,
    'script-error',
    'install the package',
    { 'check.ts': "import x from 'absent'; export default x;" },
  ],
  ['script-export', script, 'invalid-script', 'no default export', { 'check.ts': 'export const check = 1;' }],
  [
    'script-event',
    script,
    'invalid-script',
    'defined for stop',
    { 'check.ts': "import { defineScript } from 'hookc'; export default defineScript('stop', () => {});" },
  ],
  ['native-comment', `hosts: claude\n${HEAD}`, 'json-comment', 'comment', native('claude', '{ // x\n "hooks": {} }')],
  [
    'native-script',
    `hosts: claude\n${HEAD}`,
    'missing-script',
    'claude/x.cjs',
    claudeGroup({ hooks: [{ type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/hooks/x.cjs"' }] }),
  ],
  [
    'native-misplaced',
    rule('event: stop, deny: x'),
    'unread-config',
    'claude/hooks.json',
    { 'claud/hooks.json': '{}' },
  ],
  [
    'test-rule',
    `${rule('event: stop, deny: x')}tests: [{ event: stop, expect: deny, rule: q }]\n`,
    'unknown-rule',
    'did you mean r?',
  ],
  [
    'test-escape',
    `${rule('event: stop, deny: x')}tests: [{ event: stop, expect: deny, files: { ../x: y } }]\n`,
    'unsafe-file',
    'outside',
  ],
  [
    'alias-bomb',
    `${HEAD}a: &a [x, x, x, x, x, x, x, x]\n${[...'bcdefghi'].map((key, at) => `${key}: &${key} [${`*${'abcdefgh'[at]}, `.repeat(9)}x]\n`).join('')}`,
    'yaml-too-complex',
    'alias',
  ],
  ['too-large', `${HEAD}# ${'x'.repeat(1 << 20)}\n`, 'file-too-large', '1 MB'],
];

const hookFiles = (name, yaml, files = {}) =>
  Object.fromEntries(
    Object.entries({ 'hook.yaml': `name: ${name}\n${yaml}`, ...files }).map(([path, text]) => [
      `src/hooks/${name}/${path}`,
      text,
    ]),
  );

// While one script fails to compile, what the others import is unknown.
const breaksBundle = ([, , code]) => code === 'script-error';

describe.each([[MISTAKES.filter(breaksBundle)], [MISTAKES.filter((one) => !breaksBundle(one))]])(
  'each mistake is named, in one run',
  (mistakes) => {
    const repo = new Repo(
      Object.assign({}, ...mistakes.map(([name, yaml, , , files]) => hookFiles(name, yaml, files))),
    );
    const { status, stdout } = repo.hookc('validate', '--json');

    test.each(mistakes)('%s', (name, _, code, words) => {
      const own = JSON.parse(stdout).diagnostics.filter(({ file }) => file.startsWith(`src/hooks/${name}/`));
      expect(status).toBe(1);
      expect([...new Set(own.map((one) => one.code))]).toEqual([code]);
      expect(own.map(({ message, fix }) => `${message} ${fix}`).join()).toContain(words);
    });
  },
);

test('problems of shape and of meaning in one file come together, each with its place and a frame', () => {
  const yaml = [
    'description: x',
    'rules:',
    '  - id: a',
    '    event: PreToolUse',
    '    deny: x',
    '  - id: a',
    '    event: prompt',
    "    when: { prompt: '[' }",
    '    mathcer: x',
    '    deny: x',
    '',
  ];
  const { status, stderr } = new Repo({ 'src/hooks/h/hook.yaml': `name: other\n${yaml.join('\n')}` }).hookc('validate');
  expect(status).toBe(1);
  expect(stderr.match(/^\S+ error\[[\w-]+\]/gm)).toEqual([
    'src/hooks/h/hook.yaml:1:7: error[name-mismatch]',
    'src/hooks/h/hook.yaml:5:12: error[unknown-event]',
    'src/hooks/h/hook.yaml:7:9: error[duplicate-id]',
    'src/hooks/h/hook.yaml:9:21: error[invalid-regex]',
    'src/hooks/h/hook.yaml:10:5: error[unknown-key]',
  ]);
  expect(stderr).toContain(
    '  5 |     event: PreToolUse\n    |            ^^^^^^^^^^\n  fix: did you mean before-tool?',
  );
});

test('a stricter equivalent is used, and said', () => {
  const { status, stderr } = new Repo(hookFiles('h', rule('event: before-tool, ask: Sure?'))).hookc('validate');
  expect(status).toBe(0);
  expect(stderr).toContain('Codex cannot ask, so there this rule will deny');
});

test("a symlink out of the hook's folder is refused", () => {
  const repo = new Repo({ ...hookFiles('h', rule('event: stop, deny: x')), 'private.txt': 'secret' });
  symlinkSync(repo.path('private.txt'), repo.path('src/hooks/h/data.txt'));
  expect(repo.hookc('build').stderr).toContain('error[unsafe-file]');
  expect(repo.has('dist')).toBe(false);
});

test('a folder that looks like a hook is reported, and other folders are not', () => {
  const repo = new Repo({ ...hookFiles('h', rule('event: stop, deny: x')), 'src/hooks/useThing/index.ts': '' });
  expect(repo.hookc('validate').status).toBe(0);
  repo.write({ 'src/hooks/other/hooks.yaml': '' });
  expect(repo.hookc('validate').stderr).toContain('error[missing-hook-yaml]');
});

test.each([
  ['agent-hooks/x.yaml', 'source: agent-hooks', 'missing-hook-yaml'],
  ['agent-hooks/team/h/hook.yaml', 'source: agent-hooks', 'missing-hook-yaml'],
  ['agent-hooks/h/hook.yaml', 'hooks: { protect-files: {} }', 'missing-source'],
])('a hook at %s is not passed over', (path, config, code) => {
  const repo = new Repo({ 'hookc.yaml': config, [path]: `name: h\n${rule('event: stop, deny: x')}` });
  expect(repo.hookc('install')).toMatchObject({ status: 1, stderr: expect.stringContaining(`error[${code}]`) });
});

test('a hookc.yaml that does not parse is not also said to lack its source', () => {
  const repo = new Repo({
    'hookc.yaml': 'source: agent-hooks\nhooks: [\n',
    'agent-hooks/h/hook.yaml': `name: h\n${rule('event: stop, deny: x')}`,
  });
  const { stderr } = repo.hookc('validate');
  expect(stderr).toContain('error[yaml-syntax]');
  expect(stderr).not.toContain('missing-source');
});

test('a CommonJS script in a package of ES modules is told its way out', () => {
  const repo = new Repo({
    'package.json': '{ "type": "module" }',
    'src/hooks/h/hook.yaml': `name: h\n${rule('event: stop, script: check.js')}`,
    'src/hooks/h/check.js': 'module.exports = () => {};',
  });
  expect(repo.hookc('validate').stderr).toContain('rename it to .cjs');
});

test('wrong usage exits 2, and no hooks is a refusal', () => {
  expect(new Repo().hookc('validate', '--jsn').status).toBe(2);
  expect(new Repo().hookc('valdate').stderr).toContain('Did you mean validate?');
  expect(new Repo().hookc('validate')).toMatchObject({ status: 1, stderr: expect.stringContaining('no hooks here') });
});
