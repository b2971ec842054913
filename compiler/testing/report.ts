/** One case on one host. */
export interface CaseResult {
  name: string;
  /** One of the hook's tests, or input that hookc made up to break it. */
  kind: 'test' | 'malformed';
  host: string;
  status: 'passed' | 'failed' | 'skipped';
  /** Where the test is written. */
  file?: string;
  line?: number;
  expected?: string;
  /** What the host would do, or why the case was skipped. */
  actual: string;
  /** The ids of the rules that applied. */
  rules: string[];
  /** This and the rest are set for a failure: the host's event, what the hook was sent, and what it printed. */
  event?: string;
  payload?: unknown;
  stdout?: string;
  stderr?: string;
}

export interface HookReport {
  name: string;
  ok: boolean;
  hosts: string[];
  results: CaseResult[];
  /** The ids of the rules that applied in none of the hook's tests. */
  unreached: string[];
}
