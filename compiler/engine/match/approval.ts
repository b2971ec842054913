import type { Subject } from '../../model/subjects.ts';
import type { Match } from '../trace.ts';
import { judgedByRule, type Matcher } from './matcher.ts';

const nameOf = ({ command, file }: Subject): string => file?.path ?? `\`${command?.program}\``;

/**
 * Names a part of the call that the rule did not match. A host takes an approval for the whole call, so it counts
 * only when there is none. A rule with no condition on commands or files has judged the call as a whole.
 */
export function uncoveredPart({ rule, event, subjects }: Match, matcher: Matcher): string | undefined {
  const judged = judgedByRule(rule);
  if (judged.size === 0) return undefined;
  const { commands, redirected = [], unlisted } = matcher.analysis();
  const matched = new Set(subjects);
  const missed = matcher.subjects(judged).find((subject) => !matched.has(subject));
  if (missed) return nameOf(missed);
  // A command can do anything besides touching the files that matched.
  const naming = rule.when?.filter((condition) => 'command' in condition) ?? [];
  const named = new Set(matcher.matchRule({ ...rule, when: naming }, event)[0]?.subjects.map(({ command }) => command));
  const unnamed = commands.find((command) => !named.has(command));
  const files = new Set(subjects.map(({ file }) => file));
  const target = [...redirected].find((file) => !files.has(file));
  return unnamed ? nameOf({ command: unnamed }) : (unlisted ?? target?.path);
}
