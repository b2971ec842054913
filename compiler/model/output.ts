/** The folders under a host's `hooks` that `install` owns. */
export const RUNTIME_NAMES = { repo: 'hookc', user: 'hookc-user' } as const;

/** Matches a path as far as the end of one of those folders. */
export const GENERATED_FOLDER = new RegExp(`^(?:.*?/)?hooks/(?:${RUNTIME_NAMES.repo}|${RUNTIME_NAMES.user})/`);

/** A generated file. Its path is relative, with forward slashes. */
export interface OutputFile {
  path: string;
  content: string | Uint8Array;
  executable?: boolean;
  /** The value, when hookc made this JSON itself and may lay it out as the repo does. */
  json?: object;
}

/** One element of a config's `hooks.<event>` list, in the host's own format. */
export interface ConfigEntry {
  event: string;
  entry: Record<string, unknown>;
}

/** hookc's entries in a config file that also holds the user's own settings. */
export interface SharedConfig {
  path: string;
  host: string;
  entries: ConfigEntry[];
  /** Belongs to one clone and stays out of git. */
  personal?: boolean;
}

/** What `install` puts under a repo's root or a person's home. */
export interface Installation {
  /** Files that hookc owns whole. */
  files: OutputFile[];
  configs: SharedConfig[];
}
