import type { Scope } from './scope.ts';

const USUAL_VALUES: Record<string, string> = {
  SYSTEMDRIVE: 'C:',
  SYSTEMROOT: 'C:/Windows',
  WINDIR: 'C:/Windows',
  PROGRAMFILES: 'C:/Program Files',
  'PROGRAMFILES(X86)': 'C:/Program Files (x86)',
  PROGRAMDATA: 'C:/ProgramData',
  APPDATA: '~/AppData/Roaming',
  LOCALAPPDATA: '~/AppData/Local',
  HOMEDRIVE: '',
  HOMEPATH: '~',
};

/** An environment variable as PowerShell and cmd see it, where names ignore case. */
export function environmentValue(name: string, scope: Scope): string {
  const key = name.toUpperCase();
  const usual = USUAL_VALUES[key]?.replace('~', () => scope.state.place.home);
  return scope.get(key)?.[0] ?? usual ?? scope.state.unknowns.variable(name);
}
