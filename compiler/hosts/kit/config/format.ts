import { checkConfig } from './check.ts';
import type { FieldTable } from './fields.ts';
import type { ConfigFormat, ConfigSpec } from './spec.ts';

const definition = (name: string): object => ({ $ref: `#/definitions/${name}` });

function objectSchema(fields: FieldTable, more: Record<string, object> = {}, alsoRequired: string[] = []): object {
  const entries = Object.entries(fields);
  const described = entries.map(([key, { kind, about }]) => [key, { description: about, ...kind.schema }]);
  const required = [...alsoRequired, ...entries.filter(([, field]) => field.required).map(([key]) => key)];
  return {
    type: 'object',
    properties: { ...more, ...Object.fromEntries(described) },
    ...(required.length > 0 && { required }),
  };
}

/** Keys and events that it does not name are allowed wherever the host allows them, so a newer host's config passes. */
function schemaOf(spec: ConfigSpec): object {
  const handlers = Object.entries(spec.handlers).map(([type, fields]) =>
    objectSchema(fields, { type: { const: type } }, spec.isFlat && type === 'command' ? [] : ['type']),
  );
  const group = objectSchema({ matcher: spec.matcher }, { hooks: { type: 'array', items: definition('handler') } }, [
    'hooks',
  ]);
  const flat = { ...objectSchema({ matcher: spec.matcher }, { hooks: { not: {} } }), allOf: [definition('handler')] };
  const hooks = {
    description: 'The hooks of each event.',
    type: 'object',
    properties: Object.fromEntries(spec.events.map((event) => [event, definition('entries')])),
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: `${spec.product} hooks`,
    ...objectSchema(spec.file, { hooks }),
    ...(spec.closed && { additionalProperties: false }),
    definitions: {
      entries: { type: 'array', items: spec.isFlat ? { anyOf: [group, flat] } : group },
      handler: { anyOf: handlers },
    },
  };
}

const DEFAULTS = {
  header: {},
  isFlat: false,
  positionalTrust: false,
  toleratesBom: false,
  toleratesDuplicateKeys: true,
  file: {},
  closed: false,
  settings: {},
  foreignKeys: {},
  lossFor: () => 'entry',
  checkMatcher: () => [],
  checkHandler: () => [],
} satisfies Partial<ConfigSpec>;

/** A host states only how its format differs from the defaults. */
export function defineConfig(own: Omit<ConfigSpec, keyof typeof DEFAULTS> & Partial<ConfigSpec>): ConfigFormat {
  const spec = { ...DEFAULTS, ...own };
  return { ...spec, schema: schemaOf(spec), check: (config) => checkConfig(spec, config) };
}
