import { ANY_NAME, type MatchedNames, type MatcherSyntax, type MatcherTable, selects } from '../kit/matcher.ts';
import { EVENTS } from './events.ts';

export const SYNTAX: MatcherSyntax = {
  listed: (matcher) => (/^[\w|, -]+$/.test(matcher) ? matcher.split(/[|,]/).map((name) => name.trim()) : undefined),
  compile: (matcher) => new RegExp(matcher),
};

export const TOOLS: MatchedNames = {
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

export const MATCHED: MatcherTable = {
  PreToolUse: TOOLS,
  PreSkillShellCommand: TOOLS,
  PermissionRequest: TOOLS,
  PermissionDenied: TOOLS,
  PostToolUse: TOOLS,
  PostToolUseFailure: TOOLS,
  SessionStart: { noun: 'source', names: EVENTS.SessionStart.input.source },
  Setup: { noun: 'trigger', names: EVENTS.Setup.input.trigger },
  PreCompact: { noun: 'trigger', names: EVENTS.PreCompact.input.trigger },
  PostCompact: { noun: 'trigger', names: EVENTS.PostCompact.input.trigger },
  InstructionsLoaded: { noun: 'reason', names: EVENTS.InstructionsLoaded.input.load_reason },
  ConfigChange: { noun: 'source', names: EVENTS.ConfigChange.input.source },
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
} satisfies Partial<Record<keyof typeof EVENTS, MatchedNames>>;

export const isSelected = (matcher: string | undefined, name: string): boolean =>
  selects(SYNTAX, matcher, name) || (name === 'Agent' && selects(SYNTAX, matcher, 'Task'));
