import { attempt } from '../../support/probe.ts';
/** What an event's matcher is tested against. */
export interface MatchedNames {
  noun: string;
  names: readonly string[];
  /** Names that cannot be listed, such as MCP tools. */
  unlisted?: RegExp;
  /** Other hosts' names, and what this host calls the same thing. */
  foreign?: Record<string, string>;
}

/** By event. The events that are not there ignore their matcher. */
export type MatcherTable = Partial<Record<string, MatchedNames>>;

/** How a host reads a matcher. */
export interface MatcherSyntax {
  /** The exact names that a matcher lists; undefined when it is a regular expression. */
  listed(matcher: string): string[] | undefined;
  /** Throws when the host would not accept it. */
  compile(matcher: string): RegExp;
}

/** For a matcher on free text, such as an agent's name. */
export const ANY_NAME: MatchedNames = { noun: 'name', names: [], unlisted: /./ };

export const matchesEverything = (matcher: string): boolean => matcher === '' || matcher === '*' || matcher === '.*';

/** Whether a valid matcher selects this name. */
export function selects(syntax: MatcherSyntax, matcher: string | undefined, name: string): boolean {
  if (matcher === undefined || matchesEverything(matcher)) return true;
  return attempt(() => syntax.listed(matcher)?.includes(name) ?? syntax.compile(matcher).test(name)) ?? false;
}
