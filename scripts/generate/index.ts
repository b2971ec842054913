import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { eventSchema } from '../../compiler/build/schema/event.ts';
import { condition, hook, hookSchema, option, rule } from '../../compiler/build/schema/hook.ts';
import { hookSettings, project, projectSchema } from '../../compiler/build/schema/project.ts';
import { testCase } from '../../compiler/build/schema/test-case.ts';
import { COMMAND_HOSTS } from '../../compiler/hosts/index.ts';
import { valueAt } from '../../compiler/model/values.ts';
import { bundledHooks, commandReference, nativeMatrix, portableMatrix, testedVersions } from './product-tables.ts';
import { eventTable, keyTable } from './schema-tables.ts';

const SCHEMAS: [string, object][] = [
  ['hook', hookSchema],
  ['hookc', projectSchema],
  ['event', eventSchema],
  ...COMMAND_HOSTS.map(({ name, configFormat }): [string, object] => [`${name}-hooks`, configFormat.schema]),
];

const commandPattern = valueAt(condition, 'properties.command.else.then') as object;
const KEYS = { hook, rule, condition, commandPattern, option, testCase, project, hookSettings };
const SECTION = /(<!-- generated: (\w+) -->\n).*?(<!-- end -->)/gs;

/** What each generated file should hold, by path. In a page, only the marked sections are generated. */
export async function generatedFiles(): Promise<[string, string][]> {
  const sections: Record<string, string> = {
    ...Object.fromEntries(Object.entries(KEYS).map(([name, schema]) => [name, keyTable(schema)])),
    event: eventTable(),
    portableMatrix: portableMatrix(),
    nativeMatrix: nativeMatrix(),
    testedVersions: testedVersions(),
    bundledHooks: bundledHooks(),
    commands: await commandReference(),
  };
  const fill = (_: string, start: string, name: string, end: string): string => {
    if (!sections[name]) throw new Error(`no generated section is called ${name}`);
    return `${start}${sections[name]}${end}`;
  };
  const draft = { $schema: 'http://json-schema.org/draft-07/schema#' };
  return [
    ...SCHEMAS.map(([name, schema]): [string, string] => [
      `schemas/${name}.schema.json`,
      `${JSON.stringify({ ...draft, ...schema }, null, 2)}\n`,
    ]),
    ...fastGlob
      .sync('docs/*.md')
      .map((path): [string, string] => [path, readFileSync(path, 'utf8').replace(SECTION, fill)]),
  ];
}
