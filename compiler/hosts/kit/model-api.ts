// What the hosts' model protocols have in common.

import type { JsonObject } from '../../model/values.ts';
import { stringsIn } from '../../support/json.ts';
import type { FileChange } from './driver.ts';

export const messagesSince = (messages: JsonObject[], isModels: (message: JsonObject) => boolean): JsonObject[] =>
  messages.slice(messages.findLastIndex(isModels) + 1);

/** Every string in a JSON value, a line each. */
export const textIn = (value: unknown): string => stringsIn(value).join('\n');

export const namedEvent = (type: string, data: JsonObject = {}): string =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}`;

const marked = (mark: string, text: string): string[] =>
  text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => mark + line);

export function patchText(changes: FileChange[]): string {
  const sections = changes.flatMap((change) =>
    'write' in change
      ? [`*** Add File: ${change.write}`, ...marked('+', change.content)]
      : [`*** Update File: ${change.edit}`, '@@', ...marked('-', change.old), ...marked('+', change.new)],
  );
  return ['*** Begin Patch', ...sections, '*** End Patch', ''].join('\n');
}
