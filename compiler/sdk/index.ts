export type { Decision, InputChange } from './decisions.ts';
export { approve, ask, context, deny, replaceOutput, rewrite, tell, warn } from './decisions.ts';
export type { EventName, HookEvent, Tool, ToolKind } from './event.ts';
export type { NativeEventName, NativeInput, NativeReply } from './native.ts';
export { appendRecord } from './records.ts';
export type { CommandResult, EventOf, Result, RunOptions, Script, ScriptContext } from './script.ts';
export { defineScript } from './script.ts';
export { findSecrets, redact } from './secrets.ts';
export type { FileAccess, ShellCommand, ShellDialect, Subject } from './subjects.ts';
