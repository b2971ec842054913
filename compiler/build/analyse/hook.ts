import { RUNTIME_NAMES } from '../../model/output.ts';
import { asList } from '../../model/values.ts';
import { rulesOf } from '../load/hook.ts';
import type { Reporter } from './reporter.ts';
import { checkRule } from './rule.ts';
import { checkTest } from './test-case.ts';

/** The folders that `install` writes have these names. */
export const RESERVED_NAMES: string[] = Object.values(RUNTIME_NAMES);

/** Checks what hook.yaml means, as far as that needs no other file. */
export function checkHook(reporter: Reporter): void {
  const { name, spec } = reporter.hook;
  if (spec.name && spec.name !== name) {
    reporter
      .at('name')
      .error(
        'name-mismatch',
        `the name is "${spec.name}" but the folder is "${name}"`,
        `write name: ${name}, or rename the folder`,
      );
  }
  if (RESERVED_NAMES.includes(name))
    reporter.at('name').error('reserved-name', `hookc uses the name ${name} itself`, 'choose another');
  const ids = new Set<string>();
  for (const [rule, path] of rulesOf(reporter.hook)) {
    if (rule.id && ids.has(rule.id))
      reporter
        .at(...path, 'id')
        .error('duplicate-id', `another rule has the id "${rule.id}"`, 'give each rule its own');
    if (rule.id) ids.add(rule.id);
    checkRule(rule, reporter.at(...path));
  }
  asList(spec.tests).forEach((test, index) => {
    checkTest(test, [...ids], reporter.at('tests', index));
  });
}
