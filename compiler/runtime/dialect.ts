import type { ShellDialect } from '../sdk/subjects.ts';
import { isWindowsPath } from './paths.ts';

/** Words that mean PowerShell, in lower case. */
export const POWERSHELL_SIGNS = {
  verbs:
    'get set new remove copy move rename add clear out invoke start stop format write select test foreach where push'.split(
      ' ',
    ),
  programs: 'iex irm iwr ri gci gc del erase rd cmd'.split(' '),
  options: ['-recurse', '-literalpath', '-whatif'],
};

/** For a host that has one name for its shell tool, whatever the shell. Quoted text and heredocs give no sign. */
export function guessDialect(command: string, cwd: string): ShellDialect {
  if (isWindowsPath(cwd)) return 'powershell';
  const { verbs, programs, options } = POWERSHELL_SIGNS;
  const [firstLine = ''] = command.slice(0, 2000).split('\n');
  const bare = firstLine.replace(/'[^']*(?:'|$)|"[^"]*(?:"|$)|#.*/g, ' ').toLowerCase();
  const isSign = (statement: string): boolean => {
    const [first = '', ...rest] = statement.trim().split(/\s+/);
    const isCmdlet = /^[a-z]+-[a-z]+$/.test(first) && verbs.includes(first.split('-')[0] ?? '');
    return (
      isCmdlet || programs.includes(first) || rest.some((word) => options.includes(word) || /^[a-z]:\\/.test(word))
    );
  };
  return bare.includes('$env:') || bare.split(/[;|&{(]/).some(isSign) ? 'powershell' : 'bash';
}
