/** One of a hook's `tests`. It is spelled out, because the published types cannot depend on the schema's library. */
export interface TestSpec {
  expect: 'deny' | 'ask' | 'warn' | 'context' | 'tell' | 'rewrite' | 'replace-output' | 'approve' | 'pass' | 'error';
  name?: string;
  event?: string;
  shell?: string;
  powershell?: string;
  read?: string;
  write?: string;
  content?: string;
  search?: string;
  fetch?: string;
  mcp?: string;
  input?: Record<string, unknown>;
  agent?: string;
  prompt?: string;
  ok?: boolean;
  output?: string;
  continued?: boolean;
  message?: string;
  planMode?: boolean;
  waitingFor?: 'nothing' | 'subagent' | 'task' | 'schedule';
  source?: 'startup' | 'resume' | 'clear' | 'compact';
  payload?: Record<string, unknown>;
  cwd?: string;
  env?: Record<string, string>;
  files?: Record<string, string>;
  programs?: Record<string, { exit?: number; output?: string }>;
  options?: Record<string, unknown>;
  hosts?: string | string[];
  rule?: string;
  text?: string | string[];
}
