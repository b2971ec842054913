import { existsSync } from 'node:fs';
import { PLACEHOLDER } from '../../model/policy.ts';
import { asList, asText, valueAt } from '../../model/values.ts';
import { relativeTo } from '../../support/paths.ts';
import { hookStateFolder, makePrivateFolder } from '../../support/state.ts';
import type { Task } from './task.ts';

/** The name, if `text` is one placeholder and nothing else. Only then can a list spread. */
export function solePlaceholder(text: string): string | undefined {
  const [first] = text.matchAll(PLACEHOLDER);
  return first?.[0] === text ? first[1] : undefined;
}

/** Fills placeholders in one pass, so that braces inside a value stay text. */
const fill = (text: string, lookup: (name: string) => unknown): string =>
  text.replace(PLACEHOLDER, (_, name: string) => asList(lookup(name)).map(asText).join(', '));

export const spread = (words: string[], lookup: (name: string) => unknown): string[] =>
  words.flatMap((word) => {
    const name = solePlaceholder(word);
    return name ? asList(lookup(name)).map(asText) : fill(word, lookup);
  });

export const filesOf = ({ subjects }: Pick<Task, 'subjects'>): string[] => [
  ...new Set(subjects.flatMap(({ file, command }) => file?.path ?? command?.files.map(({ path }) => path) ?? [])),
];

export const stateOf = ({ event, rule, call: { stateFolder } }: Task): string =>
  makePrivateFolder(hookStateFolder(event.root, rule.hook, stateFolder), stateFolder);

function valueNamed(name: string, task: Task, files: string[]): unknown {
  if (name === 'path') return files[0];
  if (name === 'files') return files;
  if (name === 'hook') return task.hookFolder;
  if (name === 'state') return stateOf(task);
  return valueAt({ options: task.rule.options, event: task.event, env: task.call.env }, name);
}

export function fillText(text: string, task: Task): string {
  const files = filesOf(task).map((path) => relativeTo(task.event.root, path) || path);
  return fill(text, (name) => valueNamed(name, task, files));
}

/**
 * The argument list to run, or undefined when it is about files and none is left. Paths are absolute and
 * other text from the agent may not begin an option, so neither can steer the program.
 */
export function fillArguments(argv: string[], task: Task): string[] | undefined {
  const files = filesOf(task).filter((path) => task.event.name !== 'after-tool' || existsSync(path));
  if (files.length === 0 && argv.some((word) => /\{(?:path|files)\}/.test(word))) return undefined;
  const lookup = (name: string): unknown => {
    const value = valueNamed(name, task, files);
    if (value === undefined && name.startsWith('env.')) throw new Error(`the variable ${name.slice(4)} is not set`);
    return value ?? '';
  };
  return argv.flatMap((word, index) => {
    const filled = spread([word], lookup);
    if (
      word.startsWith('{event.') &&
      !argv.slice(0, index).includes('--') &&
      filled.some((one) => one.startsWith('-'))
    ) {
      throw new Error(`${word} begins with "-" and would be taken as an option; put "--" before it`);
    }
    return filled;
  });
}
