import type { ShellDialect } from '../../model/subjects.ts';
import { isWindowsPath } from '../../support/paths.ts';

/** Words that mean PowerShell, in lower case. */
export const POWERSHELL_SIGNS = {
  verbs:
    'get set new remove copy move rename add clear out invoke start stop format write select test foreach where push'.split(
      ' ',
    ),
  programs: 'iex irm iwr ri gci gc del erase rd cmd'.split(' '),
  options: ['-recurse', '-literalpath', '-whatif'],
};

/** On any line: `$env:X`, a leading `$x =`, `&` or `Verb-Noun`, `| % {`, `[Type]::`, `if ($x`, and paths such as `$HOME\x` or `.\x`. */
const POWERSHELL_SYNTAX =
  /\$[Ee]nv:|(?:^|;) *(?:\$\w+ *=|& |[A-Z][a-z]+-[A-Z][a-z])|\| *[%?] *\{|^\[[\w.]+\]::|^ *(?:if|foreach|switch) *\(\$\w.*\) *\{|\s(?:\$HOME|~|\.)\\\.?\w/m;

/** For a host that has one name for its shell tool, whatever the shell. Quoted text and heredocs give no sign. */
export function guessDialect(command: string, cwd: string): ShellDialect {
  if (isWindowsPath(cwd)) return 'powershell';
  const { verbs, programs, options } = POWERSHELL_SIGNS;
  const bare = command
    .slice(0, 2000)
    .replace(/<<.*|"\$\(cat <<.*|\\["']|'[^']*(?:'|$)|"(?:\\.|[^"\\])*(?:"|\\?$)|#[^\n]*/gs, ' ');
  const [firstLine = ''] = bare.toLowerCase().split('\n');
  const isSign = (statement: string): boolean => {
    const [first = '', ...rest] = statement.trim().split(/\s+/);
    const isCmdlet = /^[a-z]+-[a-z]+$/.test(first) && verbs.includes(first.split('-')[0] ?? '');
    return (
      isCmdlet || programs.includes(first) || rest.some((word) => options.includes(word) || /^[a-z]:\\/.test(word))
    );
  };
  return POWERSHELL_SYNTAX.test(bare) || firstLine.split(/[;|&{(]/).some(isSign) ? 'powershell' : 'bash';
}
