import { didYouMean } from '../../../support/suggest.ts';
import { type MatcherSyntax, matchesEverything, type Subjects, selects } from '../matcher.ts';
import { type Flaw, neverRuns, oddity } from './spec.ts';

export const ignoredMatcher = (event: string, matcher: string): Flaw[] =>
  matchesEverything(matcher)
    ? []
    : [
        oddity(
          'matcher-ignored',
          'matcher',
          `${event} ignores its matcher, so these hooks run every time`,
          'remove it, and filter in the hook',
        ),
      ];

const dead = (why: string, fix: string): Flaw =>
  neverRuns('matcher-never-matches', 'matcher', `this matcher never matches: ${why}`, fix);

const partlyDead = (why: string, fix: string): Flaw => ({
  ...neverRuns('matcher-never-matches', 'matcher', `part of this matcher never matches: ${why}`, fix),
  loses: 'nothing',
});

function rightName({ names, foreign = {} }: Subjects, name: string): string | undefined {
  if (/^mcp__(?:(?!__).)+$/.test(name)) return `${name}__.*`;
  return (
    names.find((known) => known.toLowerCase() === name.toLowerCase()) ??
    (Object.hasOwn(foreign, name) ? foreign[name] : undefined)
  );
}

function listFlaws(subjects: Subjects, listed: string[]): Flaw[] {
  const misses = listed.filter((name) => !subjects.names.includes(name) && !subjects.unlisted?.test(name));
  const isDead = misses.length === listed.length;
  // A matcher shared between hosts lists the same tool under several names, which is harmless.
  const wrong = misses.flatMap((name) => {
    const right = rightName(subjects, name);
    return right && !right.split('|').some((one) => listed.includes(one)) ? [[name, right] as const] : [];
  });
  if (wrong.length > 0) {
    const why = `no ${subjects.noun} is called ${wrong.map(([name]) => name).join(' or ')}`;
    const fix = `names are exact and case-sensitive: write ${[...new Set(wrong.map(([, right]) => right))].join('|')}`;
    return [isDead ? dead(why, fix) : { ...partlyDead(why, fix), severity: 'warning' }];
  }
  if (!isDead) return [];
  const message = `no known ${subjects.noun} is called ${misses.join(' or ')}; unless it is new, these hooks never run`;
  return [
    {
      ...neverRuns('matcher-unknown-name', 'matcher', message, didYouMean(misses[0] ?? '', subjects.names)),
      severity: 'warning',
    },
  ];
}

function regexFlaws({ noun, names }: Subjects, matcher: string, regex: RegExp): Flaw[] {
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

export function matcherFlaws(syntax: MatcherSyntax, subjects: Subjects, matcher: string): Flaw[] {
  if (matchesEverything(matcher)) return [];
  const listed = syntax.listed(matcher);
  if (listed) return listFlaws(subjects, listed);
  const slashed = /^\/(.+)\/[a-z]*$/.exec(matcher)?.[1];
  if (slashed) return [dead('the slashes count as part of the name', `write ${slashed}`)];
  const tool = /^(\w+)\(.*\)$/.exec(matcher)?.[1];
  if (
    tool &&
    (subjects.names.includes(tool) || rightName(subjects, tool)) &&
    !subjects.names.some((name) => selects(syntax, matcher, name))
  ) {
    if (!tool.startsWith('mcp__'))
      return [
        dead(
          `a matcher sees only the ${subjects.noun}'s name`,
          `write ${rightName(subjects, tool)}, and test the arguments in the hook`,
        ),
      ];
  }
  try {
    return regexFlaws(subjects, matcher, syntax.compile(matcher));
  } catch (error) {
    const cause = String(error).split(': ').at(-1)?.toLowerCase();
    return [
      neverRuns(
        'invalid-matcher',
        'matcher',
        `this matcher is not a valid regular expression (${cause}), so these hooks never run`,
        'list exact names, such as A|B, or correct the expression',
      ),
    ];
  }
}
