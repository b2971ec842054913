import { didYouMean } from '../../../support/suggest.ts';
import { type MatchedNames, type MatcherSyntax, matchesEverything, selects } from '../matcher.ts';
import { configWarning, type Flaw, neverRuns } from './spec.ts';

export const dead = (why: string, fix: string): Flaw =>
  neverRuns('matcher-never-matches', 'matcher', `this matcher never matches: ${why}`, fix);

const partlyDead = (why: string, fix: string): Flaw => ({
  ...neverRuns('matcher-never-matches', 'matcher', `part of this matcher never matches: ${why}`, fix),
  loses: 'nothing',
});

function rightName({ names, foreign = {} }: MatchedNames, name: string): string | undefined {
  if (/^mcp__(?:(?!__).)+$/.test(name)) return `${name}__.*`;
  return (
    names.find((known) => known.toLowerCase() === name.toLowerCase()) ??
    (Object.hasOwn(foreign, name) ? foreign[name] : undefined)
  );
}

function listFlaws(matched: MatchedNames, listed: string[]): Flaw[] {
  const misses = listed.filter((name) => !matched.names.includes(name) && !matched.unlisted?.test(name));
  const isDead = misses.length === listed.length;
  // A matcher shared between hosts lists the same tool under several names, which is harmless.
  const wrong = misses.flatMap((name) => {
    const right = rightName(matched, name);
    return right && !right.split('|').some((one) => listed.includes(one)) ? [[name, right] as const] : [];
  });
  if (wrong.length > 0) {
    const why = `no ${matched.noun} is called ${wrong.map(([name]) => name).join(' or ')}`;
    const fix = `names are exact and case-sensitive: write ${[...new Set(wrong.map(([, right]) => right))].join('|')}`;
    return [isDead ? dead(why, fix) : { ...partlyDead(why, fix), severity: 'warning' }];
  }
  if (!isDead) return [];
  const message = `no known ${matched.noun} is called ${misses.join(' or ')}; unless it is new, these hooks never run`;
  const fix = didYouMean(misses[0] ?? '', matched.names);
  return [{ ...neverRuns('matcher-unknown-name', 'matcher', message, fix), severity: 'warning' }];
}

function regexFlaws({ noun, names }: MatchedNames, matcher: string, regex: RegExp): Flaw[] {
  const words = matcher.split(/\s*[|,]\s*/);
  const matchesSome = names.some((name) => regex.test(name));
  if (words.some((word) => names.includes(word) && !regex.test(word))) {
    return [(matchesSome ? partlyDead : dead)('blanks and commas count as part of a name', `write ${words.join('|')}`)];
  }
  if (matchesSome) return [];
  const caseless = new RegExp(regex, 'i');
  const meant = names.filter((name) => caseless.test(name));
  return meant.length > 0 ? [dead(`no ${noun} has a name like that`, `mind the case: write ${meant.join('|')}`)] : [];
}

/** `matched` is what the event's matcher is tested against; undefined where the event ignores it. */
export function matcherFlaws(
  syntax: MatcherSyntax,
  matched: MatchedNames | undefined,
  event: string,
  matcher: string,
): Flaw[] {
  if (matchesEverything(matcher)) return [];
  if (!matched) {
    const message = `${event} ignores its matcher, so these hooks run every time`;
    return [configWarning('matcher-ignored', 'matcher', message, 'remove it, and filter in the hook')];
  }
  const listed = syntax.listed(matcher);
  if (listed) return listFlaws(matched, listed);
  const slashed = /^\/(.+)\/[a-z]*$/.exec(matcher)?.[1];
  if (slashed) return [dead('the slashes count as part of the name', `write ${slashed}`)];
  const tool = /^(?!mcp__)(\w+)\(.*\)$/.exec(matcher)?.[1];
  const meant = tool && rightName(matched, tool);
  if (meant && !matched.names.some((name) => selects(syntax, matcher, name)))
    return [
      dead(`a matcher sees only the ${matched.noun}'s name`, `write ${meant}, and test the arguments in the hook`),
    ];
  try {
    return regexFlaws(matched, matcher, syntax.compile(matcher));
  } catch (error) {
    const cause = String(error).split(': ').at(-1)?.toLowerCase();
    const message = `this matcher is not a valid regular expression (${cause}), so these hooks never run`;
    return [
      neverRuns('invalid-matcher', 'matcher', message, 'list exact names, such as A|B, or correct the expression'),
    ];
  }
}
