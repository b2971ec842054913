import type { Rule } from '../../runtime/plan.ts';
import type { ToolTable } from '../../runtime/tools.ts';
import type { ToolKind } from '../../sdk/event.ts';

// After a call, the payload holds the tool's result, which is seldom short or plain. The pre-check has no use for it.

/** An observer is started with the payload in hand, and a rule that fails closed has to see a broken one. */
export const mayIgnoreResult = (rules: Rule[]): boolean =>
  rules.every(({ event, background, failClosed }) => event === 'after-tool' && !background && !failClosed);

const mayConcern = ({ when = [{}] }: Rule, kind: ToolKind): boolean =>
  when.some(({ tool }) => !tool || tool.includes(kind));

/** Shell lines that skip the tools that no rule concerns, and cut `$call` off after the arguments. A wrong cut fails to parse. */
export function dropResult({ nameKey, inputKey, specs }: ToolTable, rules: Rule[]): string {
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
    `cut='},"' end='}}'; case $call in *"$cut"*) call=\${call%%"$cut"*}$end;; esac; call=$before$call`,
  ].join('\n');
}
