import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { type Diagnostic, diagnosticAt, type Problem, type Source } from '../../model/diagnostic.ts';
import type { JsonPath } from '../../model/values.ts';
import { BUNDLED_HOOKS, inPackage } from '../../package.ts';
import { readSource, sourceOf } from '../../support/source.ts';
import { misreadsIn } from './misreads.ts';
import { type Outline, type ParsedYaml, parseYaml } from './parse-yaml.ts';

/** A parsed YAML file that can say where each of its values stands. */
export class YamlFile {
  readonly source: Source;
  readonly diagnostics: Diagnostic[];
  /** Undefined after a syntax error. */
  readonly value: unknown;
  private readonly outline: Outline;

  constructor(source: Source, { value, outline, diagnostics }: ParsedYaml = parseYaml(source)) {
    this.source = source;
    this.value = value;
    this.outline = outline;
    this.diagnostics = diagnostics;
  }

  /** Places a problem at a value, or at its key. A path that runs out stops at the last thing it found. */
  at(path: JsonPath, problem: Problem, part: 'key' | 'value' = 'value'): Diagnostic {
    const { span, key, typed } = this.find(path);
    const [start = 0, end = 0] = (part === 'key' || !typed ? (key ?? span) : span) ?? [];
    return diagnosticAt(this.source, start, end - start, problem);
  }

  positionOf(path: JsonPath): Pick<Diagnostic, 'file' | 'line'> {
    const { file, line } = this.at(path, { code: '', message: '', fix: '' });
    return { file, line };
  }

  /** A scalar as it was typed, so that `0755` or `true` can be text. */
  typedAt(path: JsonPath): string | undefined {
    return this.find(path).typed;
  }

  /** Warnings about text that YAML reads otherwise than it looks. */
  misreads(): Diagnostic[] {
    return misreadsIn(this.source.text, this.outline).map(({ path, problem }) => this.at(path, problem));
  }

  private find(path: JsonPath): Outline {
    let found = this.outline;
    for (const step of path) {
      const { inner = {} } = found;
      if (Object.hasOwn(inner, step)) found = inner[step] as Outline;
      // An index is skipped where one value stands for a list.
      else if (typeof step !== 'number') break;
    }
    return found;
  }
}

/** The package carries its own hooks ready parsed, since parsing them would be most of a command's time. */
export const readyParsedPath = (hook: string): string => inPackage('lib', 'parsed', `${hook}.json`);

function readyParsed(path: string, { text }: Source): ParsedYaml | undefined {
  const file = readyParsedPath(basename(dirname(path)));
  const ready = path.startsWith(BUNDLED_HOOKS) && existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  return ready?.text === text ? ready : undefined;
}

/** Reads the first of a file's spellings. A second is an error. */
export function readYaml([path = '', twin]: string[]): YamlFile {
  const source = readSource(path);
  const file =
    'error' in source
      ? new YamlFile(sourceOf(path, ''), { value: undefined, outline: {}, diagnostics: [source.error] })
      : new YamlFile(source, readyParsed(path, source));
  if (twin) {
    const message = `both ${basename(path)} and ${basename(twin)} exist`;
    file.diagnostics.push(file.at([], { code: 'two-files', message, fix: 'keep one of them' }));
  }
  return file;
}
