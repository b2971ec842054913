import { stringOr, valueAt } from '../../model/values.ts';
import { matchesPattern } from '../match/patterns.ts';
import { defineCondition } from './condition.ts';

export const prompt = defineCondition({
  schema: ({ oneOrMany, text }) => oneOrMany(text(), 'A regular expression on the prompt.'),
  needs: 'prompt',
  judges: 'event',
  compile: (written, context) => context.patterns(written),
  match: (patterns, _, { event }) =>
    'prompt' in event && matchesPattern(patterns, stringOr(valueAt(event, 'prompt')), 'multiline'),
});
