import { ANY_NAME, type MatcherSyntax, type Subjects } from '../kit/matcher.ts';
import { EVENTS } from './events.ts';

export const SYNTAX: MatcherSyntax = {
  listed: (matcher) => (/^[\w|, -]+$/.test(matcher) ? matcher.split(/[|,]/).map((name) => name.trim()) : undefined),
  compile: (matcher) => new RegExp(matcher),
};

export const TOOLS: Subjects = {
  noun: 'tool',
  names:
    `Bash PowerShell Monitor Read Write Edit NotebookEdit Grep Glob WebFetch WebSearch Agent Task Skill LSP ToolSearch
    AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TodoWrite SendMessage
    TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop CronCreate CronDelete CronList`.split(/\s+/),
  unlisted: /^mcp__.+__./,
  foreign: {
    MultiEdit: 'Edit',
    apply_patch: 'Edit|Write',
    create: 'Write',
    view: 'Read',
    shell: 'Bash',
    Shell: 'Bash',
  },
};

const values = (noun: string, names: readonly string[]): Subjects => ({ noun, names });

/** What each event's matcher is tested against. The events that are not here ignore it. */
export const SUBJECTS: Partial<Record<string, Subjects>> = {
  PreToolUse: TOOLS,
  PreSkillShellCommand: TOOLS,
  PermissionRequest: TOOLS,
  PermissionDenied: TOOLS,
  PostToolUse: TOOLS,
  PostToolUseFailure: TOOLS,
  SessionStart: values('source', EVENTS.SessionStart.input.source),
  Setup: values('trigger', EVENTS.Setup.input.trigger),
  PreCompact: values('trigger', EVENTS.PreCompact.input.trigger),
  PostCompact: values('trigger', EVENTS.PostCompact.input.trigger),
  InstructionsLoaded: values('reason', EVENTS.InstructionsLoaded.input.load_reason),
  ConfigChange: values('source', EVENTS.ConfigChange.input.source),
  SessionEnd: ANY_NAME,
  UserPromptExpansion: ANY_NAME,
  Notification: ANY_NAME,
  StopFailure: ANY_NAME,
  Interrupt: ANY_NAME,
  PreModelSwitch: ANY_NAME,
  PostModelSwitch: ANY_NAME,
  SubagentStart: ANY_NAME,
  SubagentStop: ANY_NAME,
  FileChanged: ANY_NAME,
  DirectoryAdded: ANY_NAME,
  Elicitation: ANY_NAME,
  ElicitationResult: ANY_NAME,
} satisfies Partial<Record<keyof typeof EVENTS, Subjects>>;
