import { TOOL_KINDS } from '../../model/event.ts';
import { asList } from '../../model/values.ts';
import { defineCondition } from './condition.ts';

export const tool = defineCondition({
  schema: ({ oneOrMany, choice }) => oneOrMany(choice(TOOL_KINDS), 'The kind of tool.'),
  needs: 'tool',
  judges: 'event',
  compile: (written) => asList(written),
  match: (kinds, _, { event }) => event.tool !== undefined && kinds.includes(event.tool.kind),
});
