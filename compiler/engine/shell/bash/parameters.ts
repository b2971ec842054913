import type { ParameterExpansionPart, Word } from '../../../support/bash-parser.ts';
import { globRegex } from '../glob.ts';
import type { Scope } from '../scope.ts';
import { hasUnknown } from '../unknowns.ts';

/** Longer values are no paths, and trying each of their prefixes would take too long. */
const MAX_TRIMMED_LENGTH = 1024;

/** A parameter's elements; undefined when the command line does not show them. */
export function parameter(name: string, scope: Scope): string[] | undefined {
  if (name === 'PWD') return [scope.cwd];
  if (name === '@' || name === '*') return scope.args;
  return /^[1-9]/.test(name) ? scope.args?.slice(Number(name) - 1, Number(name)) : scope.get(name);
}

function trimmed(value: string, operator: string, pattern: string): string {
  const regex = globRegex(pattern);
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    const cut = operator.startsWith('#') ? length : value.length - length;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (regex.test(operator.startsWith('#') ? head : tail)) return operator.startsWith('#') ? tail : head;
  }
  return value;
}

/** The elements of `${…}`. `textOf` expands a word inside it, and so follows the commands there. */
export function expandParameter(
  part: ParameterExpansionPart,
  scope: Scope,
  textOf: (word: Word) => string,
): string[] | undefined {
  const { operation } = part;
  const index = part.index ? textOf(part.index) : /^[@*]$/.test(part.parameter) ? '@' : '0';
  const all = part.prefix ? undefined : parameter(part.parameter, scope);
  const values = /^[@*]$/.test(index)
    ? all
    : /^\d+$/.test(index)
      ? all?.slice(Number(index), Number(index) + 1)
      : undefined;
  if (!operation) return values;
  if (operation.type === 'Default') {
    const operand = textOf(operation.operand);
    const isSet = Boolean(values?.some(Boolean));
    if (operation.operator.endsWith('?')) return isSet ? values : undefined;
    if (operation.operator.endsWith('+')) return values && (isSet ? [operand] : []);
    if (!isSet && operation.operator.endsWith('=')) scope.set(part.parameter, [operand]);
    // An empty default only quiets `set -u`; it says nothing about the value.
    return isSet || !operand ? values : [operand];
  }
  const words = Object.values(operation).filter((field): field is Word => field?.type === 'Word');
  const [pattern = '', replacement = ''] = words.map(textOf);
  const isPlain = (text: string): boolean => text.length <= MAX_TRIMMED_LENGTH && !hasUnknown(text);
  if (!values?.every(isPlain) || !isPlain(pattern)) return undefined;
  if (operation.type === 'Remove') return values.map((value) => trimmed(value, operation.operator, pattern));
  if (operation.type !== 'Replace' || !/^[^*?[]+$/.test(pattern) || !isPlain(replacement)) return undefined;
  return values.map((value) =>
    value[operation.operator === '//' ? 'replaceAll' : 'replace'](pattern, () => replacement),
  );
}
