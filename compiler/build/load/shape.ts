import type { ErrorObject, ValidateFunction } from 'ajv';
import { portableNameFor } from '../../hosts/index.ts';
import type { Diagnostic, Problem } from '../../model/diagnostic.ts';
import { asText, isObject, type JsonObject, type JsonPath } from '../../model/values.ts';
import { didYouMean, nearest } from '../../support/suggest.ts';
import type { YamlFile } from './yaml.ts';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  object: 'a map of keys and values',
  array: 'a list',
  boolean: 'true or false',
  number: 'a number',
  integer: 'a whole number',
};

const pathOf = ({ instancePath }: ErrorObject): JsonPath =>
  instancePath
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

function errorsOf(validate: ValidateFunction, value: unknown): ErrorObject[] {
  return validate(value) ? [] : (validate.errors ?? []).filter(({ keyword }) => keyword !== 'if');
}

const parentAt = (root: unknown, path: JsonPath): JsonObject | undefined =>
  path.slice(0, -1).reduce((inner, step) => inner?.[step] as JsonObject | undefined, root as JsonObject | undefined);

function typeFix({ data, params }: ErrorObject): string {
  if (data === null) return 'give it a value, or remove the key; after a # the rest of the line is a comment';
  if (params.type === 'string' && isObject(data)) return 'if this is text or a {placeholder}, put it in single quotes';
  return `write ${TYPE_NAMES[params.type] ?? params.type} here`;
}

function problemFor(error: ErrorObject, path: JsonPath): Problem {
  const { keyword, params, data, parentSchema } = error;
  const name = path.findLast((step) => !/^\d+$/.test(String(step))) ?? 'the file';
  if (keyword === 'additionalProperties') {
    const fix = didYouMean(params.additionalProperty, Object.keys(parentSchema?.properties ?? {}));
    return { code: 'unknown-key', message: `unknown key "${params.additionalProperty}"`, fix };
  }
  if (keyword === 'required') {
    const about = parentSchema?.properties[params.missingProperty].description;
    return { code: 'missing-key', message: `"${params.missingProperty}" is missing`, fix: `add it. ${about}` };
  }
  if (keyword === 'enum') {
    const [word, isEvent] = [asText(data), name === 'event'];
    const portable = isEvent ? portableNameFor(word) : undefined;
    const fix = name === 'version' ? 'upgrade hookc, or write 1' : didYouMean(portable ?? word, params.allowedValues);
    return { code: isEvent ? 'unknown-event' : 'unknown-value', message: `"${word}" is not a valid ${name}`, fix };
  }
  if (keyword === 'type') {
    return {
      code: 'wrong-type',
      message: `${name} must be ${TYPE_NAMES[params.type] ?? params.type}`,
      fix: typeFix(error),
    };
  }
  if (keyword === 'minItems' || keyword === 'minLength') {
    return { code: 'empty-value', message: `${name} is empty`, fix: 'give it a value, or remove the key' };
  }
  if (keyword === 'pattern' && name !== 'rounds' && name !== 'mcp') {
    const fix = 'use lower-case letters and digits, with single hyphens between words';
    return { code: 'not-kebab-case', message: `${name} "${data}" is not kebab-case`, fix };
  }
  return {
    code: 'invalid-value',
    message: `${name} ${error.message}`,
    fix: parentSchema?.description ?? 'correct the value',
  };
}

/** A misspelt key is one mistake, not also a missing one. */
function isMisspelt({ keyword, params, data, parentSchema }: ErrorObject): boolean {
  if (keyword !== 'required') return false;
  const known = Object.keys(parentSchema?.properties ?? {});
  return Object.keys(data as object).some((key) => nearest(key, known) === params.missingProperty);
}

/**
 * Checks a file against its schema. What is malformed is taken out of the returned value, down to `depth` of its
 * path, so that the checks of meaning can run on the rest and all problems are reported at once.
 */
export function checkShape<Spec>(
  file: YamlFile,
  validate: ValidateFunction,
  depth: (path: JsonPath) => number,
): { spec: Partial<Spec>; diagnostics: Diagnostic[] } {
  if (file.value === undefined) return { spec: {}, diagnostics: file.diagnostics };
  const spec = file.value;
  let errors = errorsOf(validate, spec);
  for (const error of errors) {
    const path = pathOf(error);
    const parent = parentAt(spec, path);
    if (parent && error.params.type === 'string' && ['number', 'boolean'].includes(typeof error.data)) {
      parent[path.at(-1) ?? ''] = file.typedAt(path) ?? String(error.data);
    }
  }
  if (errors.length > 0) errors = errorsOf(validate, spec).filter((error) => !isMisspelt(error));
  const diagnostics = errors.map((error) => {
    const path = pathOf(error);
    const unknownKey = error.params.additionalProperty;
    return unknownKey === undefined
      ? file.at(path, problemFor(error, path))
      : file.at([...path, unknownKey], problemFor(error, path), 'key');
  });
  for (const error of errors.filter(({ keyword }) => keyword !== 'additionalProperties' && keyword !== 'required')) {
    const path = pathOf(error).slice(0, depth(pathOf(error)));
    delete parentAt(spec, path)?.[path.at(-1) ?? ''];
  }
  return {
    spec: isObject(spec) ? (spec as Partial<Spec>) : {},
    diagnostics: [...file.diagnostics, ...file.misreads(), ...diagnostics],
  };
}
