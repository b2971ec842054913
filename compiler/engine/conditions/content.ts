import type { FileAccess } from '../../model/subjects.ts';
import { addedLines, currentText } from '../../support/edits.ts';
import { matchesPattern } from '../match/patterns.ts';
import { defineCondition, type MatchContext } from './condition.ts';

/** Writing a whole file again does not add the lines that it already has. */
function isNew(
  patterns: string[],
  { path, content = '', whole }: FileAccess,
  { event, clause }: MatchContext,
): boolean {
  const before = whole && clause === 'when' && event.name !== 'after-tool' ? currentText(path) : undefined;
  if (before === undefined || !matchesPattern(patterns, before, 'multiline')) return true;
  return matchesPattern(patterns, addedLines(before, content), 'multiline');
}

export const content = defineCondition({
  schema: ({ oneOrMany, text }) =>
    oneOrMany(text(), 'A regular expression on the lines that a write adds. Start it with `(?i)` to ignore case.'),
  needs: 'tool',
  tools: ['shell', 'write'],
  judges: 'write',
  compile(written, context) {
    const { read, write, command } = context.condition;
    if (command && !write && !read) {
      context.report({
        severity: 'warning',
        code: 'never-matches',
        message: 'content is only the text that this command writes to a file',
        fix: "to test the command's own text, use match: { tool.command: … }; otherwise add write: '**'",
      });
    }
    return context.patterns(written);
  },
  match: (patterns, { file }, context) =>
    Boolean(file?.content && matchesPattern(patterns, file.content, 'multiline') && isNew(patterns, file, context)),
});
