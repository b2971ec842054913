// What `import ... from 'hookc/testing'` gives.
export type { TestSpec } from '../model/test-spec.ts';
export type { HookInput, HostAnswer } from './hook.ts';
export { fireHook, testHook } from './hook.ts';
export type { CaseResult, HookReport } from './report.ts';
export type { EventInput } from './script.ts';
export { callScript, makeContext, makeEvent } from './script.ts';
