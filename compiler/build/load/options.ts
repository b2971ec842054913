import type { Problem } from '../../model/diagnostic.ts';
import { asList, asText, isObject, type JsonObject } from '../../model/values.ts';
import { didYouMean } from '../../support/suggest.ts';
import type { OptionSpec } from '../schema/hook.ts';

type Report = (name: string, problem: Problem) => void;

const isScalar = (value: unknown): boolean => typeof value !== 'object';

/** What is wrong with a command line written where an argument list belongs. */
export function shellLineProblem(argv: string[]): Problem | undefined {
  const [program = ''] = argv;
  if (/^[^/\\{]*\s/.test(program)) {
    const fix = `write an argument list: [${program.trim().split(/\s+/).join(', ')}]`;
    return { code: 'shell-line', message: `"${program}" would be taken as the name of one program`, fix };
  }
  // Right after the program or an option, `|` may well be data, as in `cut -d '|'`.
  const isOperator = (word: string, at: number): boolean =>
    /^(?:&&|\|\||2>&1)$/.test(word) || (/^(?:\||>>?)$/.test(word) && at > 1 && !argv[at - 1]?.startsWith('-'));
  const syntax = /^(?:\w+=|~\/)/.test(program) ? program : argv.find(isOperator);
  if (syntax === undefined) return undefined;
  const fix = `start a shell yourself: [sh, -c, '${argv.join(' ')}']`;
  return { code: 'shell-line', message: `no shell reads this list, so "${syntax}" would be plain text`, fix };
}

/** The value in its declared type; undefined when it is of another. One value may stand for a list. */
function typed({ type }: OptionSpec, value: unknown): unknown {
  if (type === 'command') return asList(value).every(isScalar) ? asList(value).map(String) : undefined;
  if (type === 'array') return Array.isArray(value) || isScalar(value) ? asList(value) : undefined;
  if (type === 'object') return isObject(value) ? value : undefined;
  return typeof value === type ? value : undefined;
}

function problemWith(name: string, option: OptionSpec, value: unknown, raw: unknown): Problem | undefined {
  // YAML reads `~`, and a value that starts with #, as null.
  if ([raw].flat().includes(null)) {
    const fix = 'put text such as ~ or #name in single quotes; for an empty list, write []';
    return { code: 'wrong-type', message: `option ${name} has an empty value`, fix };
  }
  if (value === undefined) {
    return {
      code: 'wrong-type',
      message: `option ${name} must be of type ${option.type}`,
      fix: option.description ?? 'correct it',
    };
  }
  const stray = asList(value).find((item) => option.enum && !option.enum.includes(item));
  if (stray !== undefined) {
    const fix = didYouMean(asText(stray), (option.enum ?? []).map(asText));
    return { code: 'unknown-value', message: `"${asText(stray)}" is not a valid ${name}`, fix };
  }
  return option.type === 'command' ? shellLineProblem(value as string[]) : undefined;
}

/** The valid ones among `given`, in their declared types. */
export function optionValues(declared: Record<string, OptionSpec>, given: JsonObject, report: Report): JsonObject {
  const values: JsonObject = {};
  for (const [name, raw] of Object.entries(given)) {
    const option = Object.hasOwn(declared, name) ? declared[name] : undefined;
    const value = option && typed(option, raw);
    const problem = option
      ? problemWith(name, option, value, raw)
      : {
          code: 'unknown-option',
          message: `the hook has no option "${name}"`,
          fix: didYouMean(name, Object.keys(declared)),
        };
    if (problem) report(name, problem);
    else values[name] = value;
  }
  return values;
}
