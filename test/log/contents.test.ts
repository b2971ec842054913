import { describe, expect, test, vi } from 'vitest';
import { analyseShell } from '../../compiler/engine/shell/index.ts';
import { withoutContents } from '../../compiler/sdk/index.ts';
import { HookedRepo, ownHook } from '../everyday/support.ts';
import { shellCall, writeCall } from '../support/payloads.ts';

/** On no machine's disk. */
const ABSENT = '/hookc-absent';

function logged(command, shell = 'bash', text = command) {
  const { commands } = analyseShell(command, shell, {
    cwd: `${ABSENT}/repo`,
    root: `${ABSENT}/repo`,
    home: `${ABSENT}/me`,
  });
  return withoutContents(text, { kind: 'shell', name: 'Bash', command, shell, files: [], input: {} }, commands);
}

test.each([
  'echo "DB_PW=tulip" >> .env',
  'echo tulip > vault.txt',
  'echo -tulip > .env',
  "printf 'DB=%s\\n' tulip | sudo tee -a .env",
  'sed -i s/changeme/tulip/ .env',
  "sed -i '' s/changeme/tulip/ .env",
  'sudo sed -i -e s/changeme/tulip/ .env',
  'sed s/changeme/tulip/ .env.example > .env',
  'sed -i s/changeme/tulip/ "$FILE"',
  'find . -name .env -exec sed -i s/changeme/tulip/ {} +',
  'ls .env | xargs sed -i s/changeme/tulip/',
  'perl -pi -e s/changeme/tulip/ .env',
  'cat > .env <<EOF\nDB=tulip\nEOF',
  'tee .env <<< DB=tulip',
  `python3 -c 'open(".env","a").write("tulip")'`,
  `python3 -c 'import sys; open(".env","a").write(sys.argv[1])' tulip`,
  'V=tulip; echo "DB=$V" >> .env',
  'export V=tulip; envsubst < template > .env',
  'V=tulip envsubst < template > .env',
  'env V=tulip envsubst < template > .env',
  'V=$(encode tulip); echo $V > .env',
  'put() { echo "$1" >> .env; }; put tulip',
  '{ echo a; encode tulip; } > .env',
  'exec > .env; encode tulip',
  "bash -c 'encode tulip now' > vault.txt",
  'echo tulip | base64 | tr -d = > .env',
  'jq --arg pw tulip .db=$pw a.json > vault.json',
  'yq -i .db=tulip vault.yaml',
  `awk 'BEGIN { print "tulip" > ".env" }'`,
  'echo tulip > "$FILE"',
  'echo tulip | tee $FILE',
  'echo tulip | dd of=.env',
  'bash -c "echo tulip >> .env"',
  'ssh box "echo tulip >> .env"',
  'cp <(echo tulip) .env',
  'git config --file .env db.pw tulip',
  "apply_patch '*** Begin Patch\n*** Add File: .env\n+DB=tulip\n*** End Patch'",
])('no value is left of %j', (command) => expect(logged(command)).not.toContain('tulip'));

test.each([
  'Set-Content .env tulip',
  "Add-Content -Path .env -Value 'DB=tulip'",
  "'tulip' | Out-File .env",
  '"DB=tulip" >> .env',
  "$v = 'tulip'; Set-Content $file $v",
  "(Get-Content .env) -replace 'changeme','tulip' | Set-Content .env",
  "[IO.File]::WriteAllText('.env', 'tulip')",
  'New-Item .env -Value tulip',
  'cmd /c "echo tulip>> .env"',
])('no value is left of %j in PowerShell', (command) => expect(logged(command, 'powershell')).not.toContain('tulip'));

test.each([
  ['echo tulip >> .env && git push --force origin main', 'echo […] > .env; git push --force origin main'],
  ['sed -i s/a/tulip/ api/.env', 'sed -i […] api/.env'],
  ['npm test > out.log', 'npm test > out.log'],
  ['cp .env.example .env', 'cp .env.example .env'],
  ['mv ~/notes.txt "old notes/"', `mv ${ABSENT}/me/notes.txt old notes/`],
  ['rm -rf "$DIR/build" 2>/dev/null', 'rm -rf "$DIR/build" 2>/dev/null'],
  ['psql -c "delete from a where b > 1"', 'psql -c "delete from a where b > 1"'],
])('the programs and paths of %j stay', (command, subject) => expect(logged(command)).toBe(subject));

test('a message loses the values that it quotes', () => {
  const command = 'echo "DB=tulip" >> .env';
  expect(logged(command, 'bash', `Not ${command}, nor tulip in .env.`)).toBe('Not echo […] > .env, nor […] in .env.');
});

describe('installed hooks', () => {
  const quoting = ownHook('quote', [
    { id: 'line', event: 'before-tool', when: { command: 'sed' }, deny: 'Not {event.tool.command}' },
    { id: 'input', event: 'before-tool', when: { write: 'vault.txt' }, deny: 'Not {event.tool.input}' },
  ]);
  const hooks = { 'audit-log': { options: { contents: true } }, 'protect-secrets': { options: { extra: ['db.ini'] } } };

  test('keep the values out of both logs, whichever rule speaks', async () => {
    const repo = new HookedRepo(hooks, quoting);
    const calls = [
      shellCall('claude', repo.root, 'echo "DB=tulip" >> db.ini'),
      shellCall('claude', repo.root, 'sed -i s/changeme/tulip/ notes.txt'),
      shellCall('claude', repo.root, `python3 -c 'open(".env","w").write("tulip")'`),
      writeCall('claude', repo.root, 'vault.txt', 'DB="tulip"\n'),
    ];
    for (const call of calls) repo.on('claude', 'before-tool', call);
    const audit = () => repo.read(`${repo.state('audit-log')}/audit.jsonl`);
    await vi.waitFor(() => expect(audit().trim().split('\n')).toHaveLength(calls.length), 20_000);
    const decisions = repo.read(`${repo.state('audit-log')}/../../log.jsonl`);
    expect(decisions + audit()).not.toContain('tulip');
    expect(repo.hookc('log').stdout).toMatch(/echo \[…\] > db\.ini.*Not sed -i \[…\] notes\.txt.*vault\.txt/s);
  });
});
