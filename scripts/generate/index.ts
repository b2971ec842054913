import { HOSTS } from '../../compiler/hosts/index.ts';
import { eventSchema } from '../../compiler/schema/event.ts';
import { hookSchema } from '../../compiler/schema/hook.ts';
import { projectSchema } from '../../compiler/schema/project.ts';

const SCHEMAS: [string, object][] = [
  ['hook', hookSchema],
  ['hookc', projectSchema],
  ['event', eventSchema],
  ...HOSTS.map(({ name, configFormat }): [string, object] => [`${name}-hooks`, configFormat.schema]),
];

/** What each generated file should hold, by path. */
export async function generatedFiles(): Promise<[string, string][]> {
  const draft = { $schema: 'http://json-schema.org/draft-07/schema#' };
  return SCHEMAS.map(([name, schema]) => [
    `schemas/${name}.schema.json`,
    `${JSON.stringify({ ...draft, ...schema }, null, 2)}\n`,
  ]);
}
