import { isWindowsPath } from '../runtime/paths.ts';
import type { ShellDialect } from '../sdk/subjects.ts';

const POWERSHELL_SIGN =
  /(?:^|[;|&{(]\s*)(?:(?:get|set|new|remove|copy|move|rename|add|clear|out|invoke|start|stop|format|write|select|test|foreach|where|push)-[a-z]+\b|(?:iex|irm|iwr|ri|gci|gc|del|erase|rd|cmd(?:\.exe)? \/c)(?:\s|$))|\$env:|\s-(?:recurse|literalpath|whatif)\b|\s[a-z]:\\/i;

/** For a host that has one name for its shell tool, whatever the shell. Quoted text and heredocs give no sign. */
export function guessDialect(command: string, cwd: string): ShellDialect {
  if (isWindowsPath(cwd)) return 'powershell';
  const [firstLine = ''] = command.slice(0, 2000).split('\n');
  return POWERSHELL_SIGN.test(firstLine.replace(/'[^']*(?:'|$)|"[^"]*(?:"|$)|#.*/g, ' ')) ? 'powershell' : 'bash';
}
