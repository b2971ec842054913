// biome-ignore-all lint/suspicious/noThenProperty: `then` is a JSON Schema keyword
import Type, { type Static, type TProperties, type TSchema } from 'typebox';

// Return types are left to inference here, since the specs' static types are derived from them.

export const text = (description?: string) => Type.String({ description, minLength: 1 });

export const flag = (description: string) => Type.Boolean({ description });

export const choice = <const Value extends string>(values: readonly Value[], description?: string) =>
  Type.Unsafe<Value>({ description, enum: values });

export const closed = <Properties extends TProperties>(properties: Properties, description?: string) =>
  Type.Object(properties, { description, additionalProperties: false });

/** An object whose keys are all optional. */
export const settings = <Properties extends TProperties>(properties: Properties, description?: string) =>
  Type.Partial(Type.Object(properties), { description, additionalProperties: false });

export const mapOf = <Value extends TSchema>(value: Value, description: string) =>
  Type.Unsafe<Record<string, Static<Value>>>({ description, type: 'object', additionalProperties: value });

/** Unlike `anyOf`, a branch chosen by type reports only the errors of the form that the author meant. */
export const byType = <Then extends TSchema, Else extends TSchema>(
  type: string,
  then: Then,
  otherwise: Else,
  description?: string,
) => Type.Unsafe<Static<Then> | Static<Else>>({ description, if: { type }, then, else: otherwise });

export const oneOrMany = <Item extends TSchema>(item: Item, description?: string) =>
  byType('array', Type.Array(item, { minItems: 1 }), item, description);

export const definition = <Value extends TSchema>(name: string) =>
  Type.Unsafe<Static<Value>>({ $ref: `#/definitions/${name}` });

export const kebabCase = (description: string) =>
  Type.String({ description, pattern: '^[a-z0-9]+(-[a-z0-9]+)*$', maxLength: 64 });
