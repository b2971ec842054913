import { COMMON_FIELDS, type Field, OWN_FIELDS } from '../../compiler/build/schema/event.ts';
import { markdownTable } from '../../compiler/support/text.ts';

interface Described {
  description?: string;
  enum?: readonly unknown[];
  required?: readonly string[];
  properties?: Record<string, Described>;
  else?: Described;
}

export const code = (text: unknown): string => `\`${text}\``;
export const cell = (text: string): string => text.replaceAll('|', '\\|');

function meaningOf({ description = '', ...schema }: Described): string {
  const values = (schema.enum ?? schema.else?.enum ?? []).map(code);
  const isListed = values.length < 2 || description.includes(values[0] ?? '');
  return cell(isListed ? description : `${description} One of ${values.join(', ')}.`);
}

/** One row for each key of an object's schema. */
export function keyTable(schema: object): string {
  const { properties = {}, required = [] } = schema as Described;
  const rows = Object.entries(properties).map(([key, value]) => [
    `${code(key)}${required.includes(key) ? ' (required)' : ''}`,
    meaningOf(value),
  ]);
  return markdownTable(['Key', 'Meaning'], rows);
}

export function eventTable(): string {
  const rows = new Map<string, string[]>();
  const add = (event: string, fields: Record<string, Field>, prefix = ''): void => {
    for (const [name, field] of Object.entries(fields)) {
      const [, events] = rows.get(prefix + name) ?? [];
      rows.set(prefix + name, [
        code(prefix + name),
        prefix ? '' : [events, event].filter(Boolean).join(', '),
        meaningOf(field),
      ]);
      add(event, field.properties ?? {}, `${prefix}${name}.`);
      add(event, field.items?.properties ?? {}, `${prefix}${name}.N.`);
    }
  };
  add('all', COMMON_FIELDS);
  for (const [event, fields] of Object.entries(OWN_FIELDS)) add(code(event), fields);
  return markdownTable(['Field', 'Events', 'Meaning'], [...rows.values()]);
}
