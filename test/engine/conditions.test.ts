import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { quickAgentIn, repoWith } from '../support/hooks.ts';
import { captured } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';

const rules = Object.entries({
  apply: { when: { command: { program: 'terraform', args: ['apply'] } }, unless: { command: { flags: ['-help'] } } },
  force: { when: { command: { program: 'hg', args: [['push', 'phase'], 'rel*'], flags: ['-f'] } } },
  branch: { when: { command: { program: 'bzr', args: ['push', '{options.branches}'] } } },
  dotted: { when: { write: '.circleci' } },
  glob: { when: { command: 'deploy-*' } },
  env: { when: [{ read: '.env*' }, { write: '.env*' }], unless: { read: '.env.example' } },
  generated: { when: { write: ['{options.generated}', '!src/keep.gen.ts'] } },
  folder: { when: { write: ['db/migrations', 'app/(auth)/*.tsx', 'docs/*.{md,txt}'] } },
  home: { when: { read: ['~/.netrc', '/etc/hookc-test'] } },
  linked: { when: { write: ['shared/', '!shared/notes.md'] } },
  dumps: { when: { write: 'archive/**/*.dump' } },
  content: { when: { write: '*.sql', content: '(?i)^drop table' } },
  prompt: { event: 'prompt', when: { prompt: 'launch code' } },
  mcp: { when: { tool: 'mcp', match: { 'tool.server': '^(lab|demo)$', 'tool.input.text': 'hi' } } },
}).map(([id, rule]) => ({ id, deny: '{event.name}', ...rule }));

const options = {
  branches: { type: 'array', default: ['main', 'master'] },
  generated: { type: 'array', default: ['**/*.gen.ts'] },
};
const repo = repoWith({ h: { options, rules } }, { '.env': '', 'api/a.gen.ts': '' }, 'my répo');
symlinkSync('.env', repo.path('innocent'));
symlinkSync('store/data', repo.path('shared'));
repo.write({ 'cold/old/a.dump': '', 'cold/notes/a.txt': '' });
symlinkSync('cold', repo.path('archive'));

const CASES = [
  ['shell', 'cd infra && terraform -chdir=prod apply', 'apply'],
  ['shell', 'sudo /usr/bin/terraform apply', 'apply'],
  ['shell', 'terraform apply -help; terraform apply', 'apply'],
  ['shell', 'terraform apply -help'],
  ['shell', 'terraform plan apply'],
  ['shell', 'echo terraform apply # terraform apply'],
  ['shell', 'cat <<EOF\nterraform apply\nEOF'],
  ['shell', 'hg push -uf origin release/1', 'force'],
  ['shell', 'hg push origin release/1'],
  ['shell', 'bzr push master', 'branch'],
  ['write', '.circleci/config.yml', 'dotted'],
  ['write', '.circleci.md'],
  ['shell', './bin/deploy-prod', 'glob'],
  ['shell', 'cat .env.example .env', 'env'],
  ['shell', 'cat .env.example'],
  ['shell', 'echo x >> sub/../.env.local', 'env'],
  ['shell', 'cat innocent', 'env'],
  ['shell', `cat {1..15}{a..o}.txt innocent`, 'env'],
  ['shell', 'mv api elsewhere', 'generated'],
  ['shell', 'touch shared/a', 'linked'],
  ['shell', 'touch store/data/a', 'linked'],
  ['shell', 'mv store elsewhere', 'linked'],
  ['shell', 'touch store/data/notes.md store/other'],
  ['shell', 'mv archive/old elsewhere', 'dumps'],
  ['shell', 'mv cold/old elsewhere', 'dumps'],
  ['shell', 'mv cold/notes elsewhere'],
  ['shell', 'cat ~/.netrc', 'home'],
  ['read', '/elsewhere/.env', 'env'],
  ['read', '/etc/hookc-test', 'home'],
  ['read', '.netrc'],
  ['read', 'src/api.gen.ts'],
  ['write', 'src/api.gen.ts', 'generated'],
  ['write', 'src/keep.gen.ts'],
  ['write', 'db/migrations/1/up.py', 'folder'],
  ['write', 'lib/db/migrations/up.py'],
  ['write', 'app/(auth)/page.tsx', 'folder'],
  ['write', 'docs/a.txt', 'folder'],
  ['prompt', 'what is the launch code?', 'prompt'],
  ['prompt', 'what is for lunch?'],
];

describe.each(HOST_NAMES)('%s', (host) => {
  const agent = quickAgentIn(repo, host);
  const ruleOf = ({ decision, reason }) => (decision === 'deny' ? /\[h\/(\w+)\]/.exec(reason)[1] : undefined);

  test.each(CASES.map(([kind, input, rule]) => [kind, input, rule]))('%s %j: %s', (kind, input, rule) => {
    const result = agent[kind](input);
    expect(ruleOf(result)).toBe(rule);
    if (!rule) expect(result.stdout).toBe('');
  });

  test('content is judged with its file', () => {
    expect(ruleOf(agent.write('a.sql', 'select 1;\nDROP TABLE t;\n'))).toBe('content');
    expect(ruleOf(agent.write('a.md', 'DROP TABLE t;\n'))).toBeUndefined();
  });

  test('match sees the same fields on every host', () => {
    const payload = captured(host, host === 'copilot' ? 'camel.preToolUse.mcp' : 'PreToolUse.mcp', repo.root);
    expect(ruleOf(agent.fire('before-tool', payload))).toBe('mcp');
  });
});
