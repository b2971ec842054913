import type { ToolTable } from '../../../hosts/kit/tools.ts';
import type { ToolKind } from '../../../model/event.ts';
import type { Pattern, Rule } from '../../../model/policy.ts';

// After a call, the payload holds the tool's result, which is seldom short or plain. The pre-check has no use for it.

/** An observer is started with the payload in hand, and a rule that fails closed has to see a broken one. */
export const mayIgnoreResult = (rules: Rule[]): boolean =>
  rules.every(({ event, background, failClosed }) => event === 'after-tool' && !background && !failClosed);

const mayConcern = ({ when = [{}] }: Rule, kind: ToolKind): boolean =>
  when.some(({ tool }) => !tool || tool.includes(kind));

/** Shell patterns for the JSON of any text that a regex matches, if it is only a choice of words such as `grep|rg\b`. */
function mentionsOf({ source, flags }: Pattern): string[] | undefined {
  const words = source.split('|');
  if (!words.every((word) => /^[\w-]+(?:\\b)?$/.test(word)) || flags.includes('u')) return undefined;
  const spelled = (letter: string): string =>
    flags.includes('i') ? `[${letter.toLowerCase()}${letter.toUpperCase()}]` : letter;
  return words.map(
    (word) =>
      `*${word
        .replace(/(?<!\\)[a-z]/gi, spelled)
        .replace(/-\\b/, '-')
        .replace('\\b', '[!A-Za-z0-9_]')}*`,
  );
}

/** Where every rule wants a certain word in the command, a command without one is skipped, however it is quoted. */
function skipUnmentioned({ nameKey, specs }: ToolTable, rules: Rule[]): string[] {
  const conditions = rules.flatMap(({ when = [{}] }) => when).filter(({ tool }) => !tool || tool.includes('shell'));
  const mentions = conditions.flatMap(({ fields }) => fields?.['tool.command']?.map(mentionsOf) ?? [undefined]);
  if (mentions.length === 0 || mentions.includes(undefined)) return [];
  const shells = Object.entries(specs).flatMap(([name, spec]) =>
    typeof spec !== 'function' && spec.kind === 'shell'
      ? `*',"${nameKey}":"${name}",'*'"${spec.command}":"'*"$end"`
      : [],
  );
  return [
    `case $before$call in ${shells.join('|')}) case $call in *\\\\u*|${mentions.flat().join('|')}) ;; *) verdict=skip; exit;; esac;; esac`,
  ];
}

/** Shell lines that skip the tools that no rule concerns, and cut `$call` off after the arguments. A wrong cut fails to parse. */
export function dropResult(tools: ToolTable, rules: Rule[]): string {
  const { nameKey, inputKey, specs } = tools;
  const unconcerned = Object.entries(specs)
    .filter(
      ([, spec]) =>
        typeof spec !== 'function' &&
        !rules.some((rule) => mayConcern(rule, spec.kind === 'patch' ? 'write' : spec.kind)),
    )
    .map(([name]) => `*',"${nameKey}":"${name}",'*`);
  return [
    `before=\${call%%'"${inputKey}":'*}; call=\${call#"$before"}`,
    ...(unconcerned.length > 0 ? [`case $before in ${unconcerned.join('|')}) verdict=skip; exit;; esac`] : []),
    `cut='},"' end='}}'; case $call in *"$cut"*) call=\${call%%"$cut"*}$end`,
    ...skipUnmentioned(tools, rules),
    'esac; call=$before$call',
  ].join('\n');
}
