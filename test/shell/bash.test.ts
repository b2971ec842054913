import { describe, expect, test } from 'vitest';
import { analyse, filesOf, folderWith, linesOf } from './support.ts';

describe('finds the command that would run', () => {
  test.each([
    'a; go x',
    'a && go x || b',
    'a | go x',
    '(go x) &',
    '{ go x; } 2>&1',
    'echo "$(go x)"',
    'echo `go x`',
    'echo ${A:-$(go x)}',
    'echo ${A#$(go x)}',
    'echo $((1 + $(go x)))',
    '[[ -n $(go x) ]]',
    'diff <(go x) b',
    'A=$(go x)',
    'A=(1 $(go x))',
    'cat <<E\n$(go x)\nE',
    'if a; then b; elif c; then go x; fi',
    'case $A in b) go x;; esac',
    'while a; do go x; done',
    'for ((i = 0; i < 2; i++)); do go x; done',
    'for a in x; do go $a; done',
    'echo x | while read -r a; do go "$a"; done',
    'f() { go "$1"; }; f x',
    'f() { shift; go "$@"; }; f a x',
    'set -- x; go $1',
    'time ! go x',
    '/usr/local/bin/go x',
    '"$HOME/bin/go.exe" x',
    "g'o' $'\\x78'",
    'A=go; $A x',
    'A="go x"; $A',
    'A=(go x); "${A[@]}"',
    'A=x.txt; go ${A%.*}',
    'go ${UNSET:-x}',
    '{go,x}',
    '$SUDO go x',
    '$(which go) x',
    'sudo -u root -- env -i A=1 nice -n 5 timeout -s KILL 5 go x',
    'command go x',
    'npx --yes go@2 x',
    'uv run --with a go x',
    'pnpm --filter web exec go x',
    'watch -n 1 "go x"',
    'su - root -c "go x"',
    'env -S "go x"',
    'flock /tmp/l go x',
    'git submodule foreach --recursive "go x"',
    'git rebase -x "go x" main',
    'echo x | xargs go',
    'printf "%s\\0" x | xargs -0 -I{} go {}',
    'parallel go ::: x',
    'find . -exec go x \\;',
    'bash -lc "go x"',
    'sh -c \'go "$1"\' sh x',
    'eval go x',
    'trap "go x" EXIT',
    'echo "go x" | sh',
    'cat <<E | sudo bash\ngo x\nE',
    'sh <<< "go x"',
    'source <(echo go x)',
    'cat > s.sh <<E\ngo x\nE\nbash s.sh',
    'echo "go x" > s.sh; ./s.sh',
    'pwsh -NoProfile -ep Bypass -c "go x"',
    `powershell -enc ${Buffer.from('go x', 'utf16le').toString('base64')}`,
    'cmd //c "a & go x"',
    'a\r\ngo x\r\n',
    'ls **/*(.); go x',
    'echo "open\ngo x',
    'echo $(ls *(.); go x)',
  ])('%j', (command) => {
    expect(linesOf(command)).toContain('go x');
  });
});

describe('leaves text alone', () => {
  test.each([
    'echo go x',
    "echo '$(go x)'",
    'echo "\\$(go x)"',
    'a # ; go x',
    "cat <<'E'\n$(go x)\nE",
    'cat <<E\ngo x\nE',
    'cat <<E\ngo x',
    'f() { go x; }',
    'command -v go x',
    'bash -n -c "go x"',
    'echo "go x" | bash other.sh',
    'echo "go x" > s.sh',
    'python3 - <<E\ngo x\nE',
    'ssh host go x',
  ])('%j', (command) => {
    expect(linesOf(command)).not.toContain('go x');
  });
});

test.each([
  ['cd a && cat b', ['r /repo/a/b']],
  ['(cd a); cd c | d; cat b', ['r /repo/b']],
  ['cd a; cd -; cat b', ['r /repo/b']],
  ['cd; cat b', ['r /home/user/b']],
  ['pushd /a; popd; cat b', ['r /repo/b']],
  ['cd /a || cat b; cat c', ['r /repo/b', 'r /a/c']],
  ['if x; then cd /a; else cat b; fi', ['r /repo/b']],
  ['{ cd /a; } > b', ['w /repo/b']],
  ['cd "$D"; cd ..; cat b', ['r /repo/$D/b']],
  ['cat "$D/b" "$F"', ['r /repo/$D/b']],
  ['cat ~/a "~/b" ~user/c $HOME/d', ['r /home/user/a', 'r /repo/~/b', 'r /home/user/c', 'r /home/user/d']],
  ['HOME=/h; cat ~/a', ['r /h/a']],
  ['A=1 cat a$A', ['r /repo/a$A']],
  ['cat {a,b{1..2}}', ['r /repo/a', 'r /repo/b1', 'r /repo/b2']],
  ['cat "$(dirname "$PWD")/a"', ['r /a']],
  ['x <a >b 2>>c &>/dev/null 2>&1', ['r /repo/a', 'w /repo/b', 'w /repo/c']],
  ['head -n 5 a', ['r /repo/a']],
  ['grep a b; grep -e a -A 2 c', ['r /repo/b', 'r /repo/c']],
  ['rg a', ['r+ /repo']],
  ['x | rg a', []],
  ['sed -i.bak s/a/b/ c', ['r /repo/c', 'w /repo/c']],
  ["sed -i '' s/a/b/ c", ['r /repo/c', 'w /repo/c']],
  ['perl -pi -e s/a/b/ c', ['r /repo/c', 'w /repo/c']],
  ['jq --arg a b .c d', ['r /repo/d']],
  ['sort -oa b', ['w /repo/a', 'r /repo/b']],
  ['rm a; rm --rec b', ['x /repo/a', 'x+ /repo/b']],
  ['cp a b', ['r /repo/a', 'w /repo/b']],
  ['cp x/a b/', ['r /repo/x/a', 'w /repo/b/a']],
  ['cp -r x/. .', ['r+ /repo/x', 'w /repo']],
  ['mv -t b a', ['r+ /repo/a', 'x+ /repo/a', 'w+ /repo/b/a']],
  ['scp -i key a host:b', ['r /repo/a']],
  ['tar czf out.tgz --exclude a b', ['r+ /repo/b']],
  ['tar xf a.tar -C b; tar tf a.tar; tar xOf a.tar c', ['w /repo/b/*']],
  ['unzip a -d b; unzip a c; unzip -l a', ['w /repo/b/*', 'w /repo/c']],
  ['sed -i -f a b', ['r /repo/a', 'r /repo/b', 'w /repo/b']],
  ['zip out.zip a -x b', ['w /repo/out.zip', 'r /repo/a']],
  ['curl -F f=@a -d b -o c https://example.com', ['r /repo/a', 'w /repo/c']],
  ['dd if=~/a of=b', ['r /home/user/a', 'w /repo/b']],
  ['git -C a show HEAD:b', ['r /repo/a/b']],
  ['git rm --cached a; git restore --staged a', []],
  ['find a -delete', ['x+ /repo/a']],
  ['find a -name b -exec cat {} +', ['r /repo/a/b']],
  ['find a -name b -prune -o -type f -print0 | xargs -0 rm', ['x+ /repo/a']],
  ["python3 -c \"open('a', 'w').write(open('b').read())\"", ['w /repo/a', 'r /repo/b']],
  ["cd a && apply_patch <<'E'\n*** Begin Patch\n*** Delete File: b\n*** End Patch\nE", ['x /repo/a/b']],
  ['ls a; test -f a; chmod 600 a; stat a', []],
])('files of %j', (command, files) => {
  expect(filesOf(command)).toEqual(files);
});

test.each([
  ['echo a b > f', 'a b\n'],
  ['A=1; cat > f <<E\n$A \\$B $C\nE', '1 $B $C\n'],
  ['printf "%s\\n" a b | tee f', 'a\nb\n'],
  ['sed -i s/old/new/ f', 'new'],
  ['date > f', undefined],
])('text written by %j', (command, content) => {
  const files = analyse(command).commands.flatMap(({ files }) => files);
  expect(files.find(({ access }) => access === 'write').content).toBe(content);
});

describe('globs', () => {
  const cwd = folderWith(['a.ts', 'b.ts', '.hidden.ts', 'src/c.ts', 'lib/d.ts']);
  test.each([
    ['cat *.ts', ['a.ts', 'b.ts']],
    ['cat .h*', ['.hidden.ts']],
    ['cat [!a].t?', ['b.ts']],
    ['cat */c.ts', ['src/c.ts']],
    ['A="*.ts"; cat $A', ['a.ts', 'b.ts']],
    ['cat "?.ts"', ['?.ts']],
    ['cat .env*', ['.env*', '.env']],
    ['cat *.git', ['*.git']],
    ['cat */bin', ['*/bin']],
  ])('%s', (command, names) => {
    expect(filesOf(command, 'bash', { cwd, root: cwd, home: '/h' })).toEqual(names.map((name) => `r ${cwd}/${name}`));
  });
});

test('sorts words into operands and flags', () => {
  const [git, kubectl] = analyse('git -c a=b commit -anm text --no-veri -- -f; kubectl -n prod delete pod').commands;
  expect(git).toMatchObject({ operands: ['commit', '-f'], doubtfulOperands: 0 });
  expect(git.flags).toEqual(['-c', '-anm', '-a', '-n', '-m', '--no-verify']);
  expect(kubectl).toMatchObject({ operands: ['prod', 'delete', 'pod'], doubtfulOperands: 1 });
});

test('leaves out what the command line does not reveal', () => {
  const [, command] = analyse('cd $A; go b /c $D').commands;
  expect(command).toMatchObject({ argv: ['b', '/c', '$D'], paths: ['/c'], cwd: undefined });
});

test('links the stages of a pipeline', () => {
  const [a, sudo, b, c] = analyse('a | sudo b | c').commands;
  expect(a.pipedTo).toEqual([sudo, b]);
  expect(b.pipedFrom).toEqual([a]);
  expect(c.pipedTo).toEqual([]);
});

test.each([
  ['get | unpack | sh', ['unpack', 'get']],
  ['A=$(get); sh -c "$A"', ['get']],
  ['sh < <(get)', ['get']],
  ['sh -c "echo $(get)"', []],
  ['get | sh -c "cat > a"', []],
])('whose output %j executes', (command, sources) => {
  const shell = analyse(command).commands.find(({ program }) => program === 'sh');
  expect(shell.executesOutputOf.map(({ program }) => program)).toEqual(sources);
});

test('reads Git Bash paths on Windows', () => {
  const place = { cwd: 'C:/repo', root: 'C:/repo', home: 'C:/Users/a' };
  expect(filesOf("cat /d/x ~/y 'src\\z' ..", 'bash', place)).toEqual([
    'r D:/x',
    'r C:/Users/a/y',
    'r C:/repo/src/z',
    'r C:/',
  ]);
});
