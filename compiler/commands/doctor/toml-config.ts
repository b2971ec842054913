import { parse as parseToml, TomlError } from 'smol-toml';
import type { Host } from '../../hosts/kit/host.ts';
import { type Diagnostic, diagnosticAt, offsetOfLine, type Problem, type Source } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/values.ts';
import type { JsonPath } from '../../support/parse-json.ts';
import { type ConfigFile, checked, unreadable, withSource } from './config-file.ts';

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

/** `hooksOf` picks the part that is a hook config. */
export function readTomlConfig(host: Host, path: string, hooksOf: (value: JsonObject) => JsonObject): ConfigFile[] {
  return withSource(path, (source) => {
    try {
      const whole = parseToml(source.text);
      const value = { ...whole };
      return checked(
        host,
        { path, value, at: (where, problem) => placeInToml(source, where, problem) },
        hooksOf(value),
      );
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const offset = offsetOfLine(source, error.line) + error.column - 1;
      const problem = {
        code: 'toml-syntax',
        message: error.message.split('\n')[0] ?? '',
        fix: 'correct the TOML here',
      };
      return unreadable(path, [diagnosticAt(source, offset, 1, problem)]);
    }
  });
}
