export interface CommandResult {
  /** Null when a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
  /** Both streams in the order they arrived. Each of the three keeps only its last megabyte. */
  output: string;
}

export interface RunOptions {
  cwd?: string;
  /** Text for stdin. */
  input?: string;
  /** Added to the hook's own environment. */
  env?: Record<string, string>;
  /** Ends the program and rejects after this long. Default: the rule's timeout. */
  timeoutMs?: number;
}
