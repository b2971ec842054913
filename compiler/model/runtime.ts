// The files of a generated folder, and how the launcher, run.sh and the runtime talk to each other.

export const RUNTIME_FILE = 'runtime.cjs';
export const START_FILES = { sh: 'run.sh', powershell: 'run.ps1' } as const;
/** JSON under another name, because Copilot takes each `.json` file near its hooks for a config. */
export const policyFile = (host: string): string => `${host}.policy`;
export const scriptsFile = (host: string): string => `${host}.scripts.cjs`;
/** A script's key in the scripts file. */
export const scriptKey = (hook: string, file: string): string => `${hook}/${file}`;

/** Part of every launcher's text, and of no hand-written command. */
export const LAUNCHER_SIGN = 'hookc(';

/** The folder in a checkout's git folder that holds the last good copy of its generated folders. */
export const LAST_GOOD_FOLDER = 'hookc';

/** Exit codes that no shell or broken file gives by chance. */
export const EXIT = {
  answered: 70,
  /** The generated files are missing or broken, so another Node would not help. */
  broken: 71,
  /** The reason is on stderr, and the launcher must exit with 2. */
  blocked: 72,
  /** Answered, and run.sh is to start a resident, for which the host need not wait. */
  wantsResident: 73,
} as const;

/** Arguments that start the runtime as something other than a one-shot process. */
export const ROLES = {
  scripts: '--scripts',
  background: '--background',
  resident: '--resident',
  startResident: '--start-resident',
} as const;

/** Whether a handler's command is one that hookc generated: a launcher, or a hook's own command with its paths fixed. */
export const isOwnCommand = (command: string): boolean =>
  command.includes(LAUNCHER_SIGN) || /\$hookc_base\b/.test(command);
