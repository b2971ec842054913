import { asText, valueAt } from '../../model/values.ts';
import { matchesPattern } from '../match/patterns.ts';
import { type CompileContext, defineCondition } from './condition.ts';

function compileField(path: string, written: string | string[], context: CompileContext): string[] {
  const patterns = context.patterns(written);
  const values = context.field(path);
  const vain = patterns.find((pattern) => !values.some((value) => matchesPattern([pattern], value)));
  if (vain && values.length > 0) {
    const message = `"${vain}" can never match ${path}`;
    context.report({ code: 'never-matches', message, fix: `use one of: ${values.join(', ')}` });
  }
  return patterns;
}

export const match = defineCondition({
  schema: ({ mapOf, oneOrMany, text }) =>
    mapOf(oneOrMany(text()), 'Regular expressions on fields of the event, by dotted path, such as `tool.url`.'),
  judges: 'event',
  compile: (written, context) =>
    Object.fromEntries(Object.entries(written).map(([path, one]) => [path, compileField(path, one, context.at(path))])),
  match: (fields, _, { event }) =>
    Object.entries(fields).every(([path, patterns]) => {
      const value = valueAt(event, path);
      return value !== undefined && matchesPattern(patterns, value === null ? 'unknown' : asText(value));
    }),
});
