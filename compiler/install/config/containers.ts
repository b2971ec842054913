import type { JsonPath } from '../../support/parse-json.ts';
import type { JsonText } from './json-text.ts';

/** What hookc did to a config's containers, by JSON pointer, so that it can be undone. */
export interface Containers {
  created: string[];
  /** The white space that was inside a container which hookc found empty. */
  blanks: Record<string, string>;
}

const pointerTo = (path: JsonPath): string => `/${path.join('/')}`;

function appendTo(json: JsonText, path: JsonPath, containers: Containers, value: unknown, key?: string): void {
  const blank = json.blankInside(path);
  if (blank) containers.blanks[pointerTo(path)] = blank;
  json.append(path, value, key);
}

/** Creates the event's list, holding `entries`, and `hooks` around it if need be. False when the list is there. */
export function createEventList(json: JsonText, event: string, entries: unknown[], containers: Containers): boolean {
  const create = (parent: JsonPath, key: string, value: object): boolean => {
    if (json.node([...parent, key])) return false;
    appendTo(json, parent, containers, value, key);
    containers.created.push(pointerTo([...parent, key]));
    return true;
  };
  create([], 'hooks', {});
  return create(['hooks'], event, entries);
}

export function appendEntry(json: JsonText, event: string, entry: unknown, containers: Containers): void {
  if (!createEventList(json, event, [entry], containers)) appendTo(json, ['hooks', event], containers, entry);
}

/** Gives back a container that holds nothing of hookc's any more: gone if hookc made it, else as it was found. */
export function releaseContainer(json: JsonText, path: JsonPath, containers: Containers): void {
  const pointer = pointerTo(path);
  const blank = containers.blanks[pointer];
  if (json.blankInside(path) !== undefined) {
    if (path.length > 0 && containers.created.includes(pointer) && !json.isDuplicate(path)) json.remove(path);
    else if (blank) json.setBlankInside(path, json.withOwnLineEnds(blank));
  }
  containers.created = containers.created.filter((one) => one !== pointer);
  delete containers.blanks[pointer];
}
