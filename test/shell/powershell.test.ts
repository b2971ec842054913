import { describe, expect, test } from 'vitest';
import { analyse, filesOf, linesOf } from './support.ts';

const WINDOWS = { cwd: 'C:/repo', root: 'C:/repo', home: 'C:/Users/a' };

describe('finds the command that would run', () => {
  test.each([
    'a; go x',
    'a && go x',
    'a |\n  go x',
    'go `\n  x',
    '& "C:\\Program Files\\go.exe" x',
    "$a = 'go'; & $a x",
    '$a = go x',
    '$a = @("x"); go @a',
    'go ("" + "x")',
    'Write-Host "now $(go x)"',
    '@"\n$(go x)\n"@',
    'if (a) { b }\nelse\n{ go x }',
    'if (a) { b } go x',
    'if (-not (go x)) { b }',
    'switch ($a) { 1 { go x } }',
    'do { go x } while ($a)',
    "foreach ($a in 'y', 'x')\n{ go $a }",
    "'x' | % { go $_ }",
    'function f($a) { go $a }; f x',
    'function f { param([string]$a) go $a }\nf x',
    '$a = { go x }; & $a',
    'Invoke-Command -ScriptBlock { go x }',
    "iex 'go x'",
    "'go x' | Invoke-Expression",
    "$a = @'\nb\ngo x\n'@\niex $a",
    'Start-Process go -ArgumentList x -Wait',
    'pwsh -Command { go x }',
    'cmd /c "if exist a go x"',
    'cmd.exe /d /s /c go x',
    'bash -c "go x"',
    'wsl -d Ubuntu go x',
    'a "open\ngo x',
    '} ) go x',
  ])('%j', (command) => {
    expect(linesOf(command, 'powershell')).toContain('go x');
  });
});

describe('leaves text alone', () => {
  test.each([
    "'go x'",
    "echo 'it''s; go x'",
    'echo "a`"; go x"',
    'echo "a""; go x"',
    'a # ; go x',
    '<#\ngo x\n#>',
    "@'\n$(go x)\n'@",
    '@"\ngo x\n"@ | Set-Content a',
    '$a = { go x }',
    'function f { go x }',
    'cmd /c echo go x',
  ])('%j', (command) => {
    expect(linesOf(command, 'powershell')).not.toContain('go x');
  });
});

test.each([
  ['gc .\\a', ['r C:/repo/a']],
  ['TYPE -Lit d:\\a -Tail 5', ['r D:/a']],
  ['ri a, ~\\b -r', ['x+ C:/repo/a', 'x+ C:/Users/a/b']],
  ['rm -Recurse:$false -Path:a', ['x C:/repo/a']],
  ['rm -r (Split-Path $file)', []],
  ['rm -rf a', ['x+ C:/repo/a']],
  ['rm a -r -WhatIf', []],
  ['rm . -r -Include a', ['x+ C:/repo/a']],
  ['$p = @{ Path = "a"; Recurse = $true }; rm @p', ['x+ C:/repo/a']],
  ['gci a -Recurse | rm', ['x+ C:/repo/a']],
  ['gci -r -Filter a | % { rm $_.FullName }', ['x C:/repo/a']],
  ['gci -r | ? Name -eq a | rm -r', []],
  ['cd ..; gc (Join-Path $PWD.Path a)', ['r C:/a']],
  ['gc "${env:UserProfile}\\a", $env:windir\\b', ['r C:/Users/a/a', 'r C:/Windows/b']],
  ['copy -Dest b a', ['r C:/repo/a', 'w C:/repo/b']],
  ['ren x\\a b', ['r+ C:/repo/x/a', 'x+ C:/repo/x/a', 'w+ C:/repo/x/b']],
  ['sls a b', ['r C:/repo/b']],
  ['Set-Content -Path a b', ['w C:/repo/a']],
  ['"b" | Out-File a; x 2>$null >> c', ['w C:/repo/a', 'w C:/repo/c']],
  ["[IO.File]::ReadAllText('a')", ['r C:/repo/a']],
  ['cmd /c "cd /d D:\\ && rd /s/q a & type %USERPROFILE%\\b > nul"', ['x+ D:/a', 'r C:/Users/a/b']],
])('files of %j', (command, files) => {
  expect(filesOf(command, 'powershell', WINDOWS)).toEqual(files);
});

test('names the cmdlet and spells out its parameters', () => {
  expect(analyse('RM -r -fo -ea 0 -pa a', 'powershell').commands).toMatchObject([
    { program: 'Remove-Item', flags: ['-Recurse', '-Force', '-ErrorAction', '-Path'], operands: ['a'] },
  ]);
});

test.each([`Set-Content a 'b'`, `'b' > a`, `@'\nb\n'@ | Out-File a`])('text written by %j', (command) => {
  expect(analyse(command, 'powershell').commands[0].files[0].content.trim()).toBe('b');
});
