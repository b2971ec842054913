import { isObject } from '../../../model/values.ts';
import { KINDS, type ShapeKind } from '../shape.ts';

/** What a field may hold, said once each for editors, for people and for `check`. */
export interface FieldKind {
  schema: object;
  wording: string;
  accepts(value: unknown): boolean;
}

export interface ConfigField {
  kind: FieldKind;
  about: string;
  required?: true;
}

export type FieldTable = Record<string, ConfigField>;

const kind = (wording: string, schema: object, accepts: FieldKind['accepts']): FieldKind => ({
  wording,
  schema,
  accepts,
});

/** A kind of the event tables' shapes, which the runtime checks too. */
const shaped = (shape: ShapeKind, schema: object): FieldKind => kind(KINDS[shape][0], schema, KINDS[shape][1]);

export const STRING = shaped('string', { type: 'string' });
export const BOOLEAN = shaped('boolean', { type: 'boolean' });
export const OBJECT = shaped('object', { type: 'object' });
export const STRING_LIST = shaped('string[]', { type: 'array', items: STRING.schema });
export const LIST = kind('a list', { type: 'array' }, Array.isArray);
const URL_STRING = kind(
  'a full URL',
  { type: 'string', pattern: '^\\w+:' },
  (value) => STRING.accepts(value) && URL.canParse(String(value)),
);
export const POSITIVE = kind(
  'a number above 0',
  { type: 'number', exclusiveMinimum: 0 },
  (value) => typeof value === 'number' && value > 0,
);
export const WHOLE = kind(
  'a whole number',
  { type: 'integer', minimum: 0 },
  (value) => Number.isInteger(value) && Number(value) >= 0,
);
export const STRING_MAP = kind(
  'an object of strings',
  { type: 'object', additionalProperties: STRING.schema },
  (value) => isObject(value) && Object.values(value).every(STRING.accepts),
);

export const oneOf = (...choices: (string | number)[]): FieldKind =>
  kind(choices.map((choice) => JSON.stringify(choice)).join(' or '), { enum: choices }, (value) =>
    choices.some((choice) => choice === value),
  );

export const orNull = (inner: FieldKind): FieldKind =>
  kind(inner.wording, { anyOf: [inner.schema, { type: 'null' }] }, (value) => value === null || inner.accepts(value));

export const optional = (kind: FieldKind, about: string): ConfigField => ({ kind, about });
export const required = (kind: FieldKind, about: string): ConfigField => ({ kind, about, required: true });

export const HTTP_FIELDS: FieldTable = {
  url: required(URL_STRING, 'Where the payload is posted.'),
  headers: optional(STRING_MAP, 'Extra request headers. A value may use the variables in allowedEnvVars.'),
  allowedEnvVars: optional(STRING_LIST, 'Environment variables that headers may use.'),
};

export const MCP_TOOL_FIELDS: FieldTable = {
  server: required(STRING, 'A configured MCP server.'),
  tool: required(STRING, 'The tool to call on it.'),
  input: optional(OBJECT, "The tool's arguments. A string may hold a payload field such as ${tool_input.command}."),
};
