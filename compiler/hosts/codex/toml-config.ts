import { join } from 'node:path';
import { parse as parseToml, TomlError } from 'smol-toml';
import {
  type Diagnostic,
  diagnosticAt,
  errorWith,
  offsetOfLine,
  type Problem,
  type Source,
} from '../../model/diagnostic.ts';
import type { JsonPath } from '../../model/values.ts';
import { objectAt } from '../../support/json.ts';
import { type ConfigFile, checked, unreadable, withSource } from '../kit/config/file.ts';
import { configFormat } from './config.ts';

/** The parser keeps no positions, so each key is looked for after the one before it. */
function placeInToml(source: Source, path: JsonPath, problem: Problem): Diagnostic {
  let [offset, key] = [0, ''];
  for (const step of path) {
    const searches = typeof step === 'number' ? Array<string>(step).fill(`${key}]]`) : [step];
    for (const text of searches) offset = Math.max(offset, source.text.indexOf(text, offset + 1));
    if (typeof step === 'string') key = step;
  }
  return diagnosticAt(source, offset, key.length, problem);
}

export const readSettings = (folder: string): ConfigFile[] => {
  const path = join(folder, 'config.toml');
  return withSource(path, (source) => {
    try {
      const value = { ...parseToml(source.text) };
      // The reviews are kept among the events.
      const { state: _, ...hooks } = objectAt(value, 'hooks');
      return checked(configFormat, { path, value, at: (...args) => placeInToml(source, ...args) }, { hooks });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const offset = offsetOfLine(source, error.line) + error.column - 1;
      const problem = errorWith('toml-syntax', error.message.split('\n')[0] ?? '', 'correct the TOML here');
      return unreadable(path, [diagnosticAt(source, offset, 1, problem)]);
    }
  });
};
