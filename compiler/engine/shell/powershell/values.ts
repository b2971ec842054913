import { itemsOf, someOf } from '../lists.ts';
import type { Scope } from '../scope.ts';
import { environmentValue } from '../windows.ts';
import type { CmdletArgument } from './binding.ts';
import { callMethod, property } from './members.ts';
import type { Element, Part, Statements } from './parser.ts';

/** Follows statements, and returns what they would print. */
export type Evaluate = (script: Statements, stdin: string, scope: Scope) => string;

const CONSTANTS: Record<string, string[]> = { $true: ['True'], $false: ['False'], $null: [] };
const STATIC_METHOD = /^\[([\w.]+)\]::(\w+)$/;

/** Environment variables share their names with those of other shells; PowerShell's own have a `$`. */
export const variableKey = (name: string): string =>
  /^env:/i.test(name)
    ? name.slice(4).toUpperCase()
    : `$${name
        .toLowerCase()
        .replace(/^\w+:/, '')
        .replace(/^psitem$/, '_')}`;

export function variable(name: string, scope: Scope): string[] {
  const key = variableKey(name);
  if (!key.startsWith('$')) return [environmentValue(name.slice(4), scope)];
  if (key === '$pwd') return [scope.cwd];
  if (key === '$home') return [scope.state.place.home];
  const values = CONSTANTS[key] ??
    (key === '$args' ? scope.args : scope.get(key)) ?? [scope.state.unknowns.variable(name)];
  for (const value of values) scope.state.spend('characters', value.length + 16);
  return values;
}

function wordValues(parts: Part[], scope: Scope, run: Evaluate): string[] {
  const lists = parts.map((part) => {
    if (typeof part === 'string') return [part];
    return 'variable' in part ? variable(part.variable, scope) : itemsOf(run(part.script, '', scope));
  });
  return lists.length === 1 ? (lists[0] as string[]) : [lists.map((list) => list.join(' ')).join('')];
}

/** A table's value is the arguments that it gives when it is splatted. */
function tableValues(body: Statements, scope: Scope, run: Evaluate): string[] {
  return body.flatMap(([stage = [], ...rest]) => {
    const [key, ...first] = stage;
    const values = itemsOf(run([[first, ...rest]], '', scope));
    return key?.kind === 'assign' ? `-${key.name}:${values[0] ?? ''}` : [];
  });
}

function elementValues(element: Element, scope: Scope, run: Evaluate): string[] {
  if (element.kind === 'word') return wordValues(element.parts, scope, run);
  if (element.kind === 'group') return itemsOf(run(element.body, '', scope));
  if (element.kind === 'table') return tableValues(element.body, scope, run);
  if (element.kind !== 'block') return [];
  const handle = scope.state.unknowns.handle('block');
  scope.state.functions.define(handle, (stdin, caller) => {
    caller.state.spend('characters', element.length * 16);
    if (hasCondition(element.body)) caller.set('$_', caller.get('$_')?.map(someOf));
    return run(element.body, stdin, caller);
  });
  return [handle];
}

export const bareText = (element: Element | undefined): string =>
  element?.kind === 'word' && element.bare && element.parts.length === 1 && typeof element.parts[0] === 'string'
    ? element.parts[0]
    : '';

export const hasCondition = (body: Statements): boolean =>
  body.some(([stage]) => /^(?:if|switch)$/i.test(bareText(stage?.[0])));

/** Evaluates elements into arguments: members are applied, lists gathered and tables splatted. */
export function argumentsOf(elements: Element[], scope: Scope, run: Evaluate): CmdletArgument[] {
  const found: CmdletArgument[] = [];
  let continuesList = false;
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index] as Element;
    const [last, next, text] = [found.at(-1), elements[index + 1], bareText(element)];
    const called = next?.kind === 'group' && next.joined ? next : undefined;
    const callWith = (owner: string, name: string, target: string[]): string[] => {
      index++;
      return callMethod(owner, name, target, called ? elementValues(called, scope, run) : [], scope);
    };
    const [, owner, method = ''] = (called && STATIC_METHOD.exec(text)) ?? [];
    if (element.kind === 'sign') continuesList = element.text === ',';
    else if (last && !continuesList && element.joined && /^\.[A-Za-z]/.test(text)) {
      const members = text.slice(1).split('.');
      for (const [position, name] of members.entries()) {
        last.values =
          called && position === members.length - 1
            ? callWith('', name, last.values)
            : property(name, last.values, scope);
      }
    } else if (/^@\w+$/.test(text)) {
      for (const value of variable(text.slice(1), scope)) found.push({ values: [value], bare: true });
    } else {
      const values = owner ? callWith(owner, method, []) : elementValues(element, scope, run);
      if (last && continuesList) for (const value of values) last.values.push(value);
      else found.push({ values: [...values], bare: element.kind === 'word' && element.bare && !owner });
      continuesList = false;
    }
  }
  return found;
}

/** The value of an expression. Only `+` and `-f` are understood; any other operator gives an unknown. */
export function expressionValues(terms: CmdletArgument[], scope: Scope): string[] {
  const [first, ...rest] = terms.filter(({ values, bare }) => !(bare && /^\[[\w.[\]]+\]$/.test(values[0] ?? '')));
  if (rest.length === 0) return first?.values ?? [];
  const [operator, fillers] = rest;
  if (rest.length === 2 && operator?.values[0] === '-f') {
    const filled = (_: string, index: string): string => {
      const value = fillers?.values[Number(index)] ?? '';
      scope.state.spend('characters', value.length);
      return value;
    };
    return [(first?.values[0] ?? '').replace(/\{(\d+)\}/g, filled)];
  }
  const operands = terms.filter((_, index) => index % 2 === 0);
  const joins = terms.every(({ values }, index) => index % 2 === 0 || values[0] === '+');
  if (!joins) return [scope.state.unknowns.variable('(…)')];
  const values = operands.flatMap((operand) => operand.values);
  return first?.values.length === 1 ? [values.join('')] : values;
}
