import type { AnyEvent } from '../../model/codec.ts';
import {
  asksWhatWasRead,
  type Condition,
  concernsFiles,
  conditionsOf,
  needsShellAnalysis,
  type Pattern,
  type Rule,
} from '../../model/policy.ts';
import type { FileAccess, ShellCommand, Subject } from '../../model/subjects.ts';
import { asText, messageOf, valueAt } from '../../model/values.ts';
import { relativeTo } from '../../support/portable-paths.ts';
import { homeFolder } from '../../support/state.ts';
import { analysisTimeMs, matchTimeMs, PastLimit } from '../limits.ts';
import type { AnalyseShell, ShellAnalysis } from '../shell/analysis.ts';
import { mapWithinTime } from '../watchdog.ts';
import { CommandIndex } from './command-index.ts';
import { matchesCommand } from './commands.ts';
import { FileMatcher } from './files.ts';
import { quotedFiles } from './quoted.ts';
import { regexFor } from './regex.ts';

/** A rule that applies, with the subjects that met its conditions, or the failure that kept it from being judged. */
export interface Match {
  rule: Rule;
  subjects: Subject[];
  error?: Error;
}

/** A watchdog costs a thread, so a command up to this length is analysed under that of the rules. */
const SHORT_COMMAND = 1000;

const matchesAny = (patterns: Pattern[], text: string): boolean =>
  patterns.some(({ source, flags }) => regexFor(source, flags).test(text));

function holdsForEvent({ tool, fields = {} }: Condition, event: AnyEvent): boolean {
  if (tool && !(event.tool && tool.includes(event.tool.kind))) return false;
  return Object.entries(fields).every(([path, patterns]) => {
    const value = valueAt(event, path);
    return value !== undefined && matchesAny(patterns, value === null ? 'unknown' : asText(value));
  });
}

/** The subject as it meets the condition, if it does: for a folder or a symlink, once for each path that matched. */
function meets(condition: Condition, subject: Subject, files: FileMatcher): Subject[] {
  const { command, file } = subject;
  if (
    condition.command &&
    !(command && condition.command.some((one) => matchesCommand(one, command, files.caseBlind)))
  ) {
    return [];
  }
  if (!concernsFiles(condition)) return [subject];
  if (!file) return [];
  const set = condition[file.access];
  const paths = set ? files.find(set, file) : condition.read || condition.write ? [] : [file.path];
  if (paths.length === 0) return [];
  if (condition.content && !(file.content && matchesAny(condition.content, file.content))) return [];
  return paths.map((path) => (path === file.path ? subject : { ...subject, file: { ...file, path } }));
}

/** One subject per file where the conditions ask about files; otherwise one per command. */
function subjectsFor(conditions: Condition[], event: AnyEvent, commands: ShellCommand[]): Subject[] {
  const asked = (file: FileAccess): boolean =>
    conditions.some((condition) => condition[file.access] || (condition.content && file.access === 'write'));
  const subjects: Subject[] = (event.tool?.files ?? []).map((file) => ({ file }));
  const perFile = conditions.some(concernsFiles);
  for (const command of commands) {
    const files = perFile ? command.files.filter(asked) : [];
    if (files.length === 0) subjects.push({ command });
    for (const file of files) subjects.push({ command, file });
  }
  return subjects.length > 0 ? subjects : [{}];
}

function matchingSubjects(
  rule: Rule,
  event: AnyEvent,
  analyse: () => CommandIndex | undefined,
  files: FileMatcher,
): Subject[] {
  const when = (rule.when ?? [{}]).filter((condition) => holdsForEvent(condition, event));
  if (when.length === 0) return [];
  const unless = (rule.unless ?? []).filter((condition) => holdsForEvent(condition, event));
  const matching: Subject[] = [];
  const index = needsShellAnalysis(rule) ? analyse() : undefined;
  const subjects = subjectsFor(conditionsOf(rule), event, index?.candidates(when) ?? []);
  for (const subject of asksWhatWasRead(rule) ? subjects.concat(quotedFiles(event, index?.commands ?? [])) : subjects) {
    let met: Subject[] = [];
    for (const condition of when) if (met.length === 0) met = meets(condition, subject, files);
    for (const one of met) if (!unless.some((condition) => meets(condition, one, files).length > 0)) matching.push(one);
  }
  return matching;
}

export function matchRules(rules: Rule[], event: AnyEvent, roots: string[], analyseShell: AnalyseShell): Match[] {
  const { tool, cwd } = event;
  const root = roots.find((folder) => relativeTo(folder, cwd) !== undefined) ?? event.root;
  const files = new FileMatcher(roots);
  let analysis: ShellAnalysis | undefined;
  let index: CommandIndex | undefined;
  const analyse = (): CommandIndex | undefined => {
    if (tool?.kind !== 'shell') return undefined;
    if (!analysis) {
      // Stays in place if the watchdog interrupts, so the next rule does not spend the time again.
      analysis = { commands: [], refusal: 'This command takes too long to analyse. Split it into smaller ones.' };
      try {
        analysis = analyseShell(tool.command, tool.shell, { cwd, root, home: homeFolder() });
      } catch (error) {
        analysis = undefined;
        throw new Error(messageOf(error));
      }
    }
    if (analysis.refusal) throw new PastLimit(analysis.refusal);
    index ??= new CommandIndex(analysis.commands, files.caseBlind);
    return index;
  };
  const length = tool?.kind === 'shell' ? tool.command.length : 0;
  // A failure here comes up again for each rule that it concerns.
  if (length > SHORT_COMMAND && rules.some(needsShellAnalysis)) mapWithinTime(analysisTimeMs(length), [tool], analyse);
  const results = mapWithinTime(matchTimeMs(length), rules, (rule) => matchingSubjects(rule, event, analyse, files));
  return rules.flatMap((rule, position): Match[] => {
    const result = results[position] ?? [];
    if (Array.isArray(result)) return result.length > 0 ? [{ rule, subjects: result }] : [];
    return [{ rule, subjects: [], error: analysis?.refusal ? new PastLimit(analysis.refusal) : result }];
  });
}
