import { valueAt } from '../../model/values.ts';
import { BOOLEAN, type FieldKind, LIST, OBJECT, STRING, WHOLE } from '../kit/config/fields.ts';
import type { ConfigFinding } from '../kit/config/format.ts';

/** Common settings that have nothing to do with hooks, and take the hooks with them when their type is wrong. */
const SETTINGS: Record<string, FieldKind> = {
  permissions: OBJECT,
  'permissions.allow': LIST,
  'permissions.ask': LIST,
  'permissions.deny': LIST,
  env: OBJECT,
  model: STRING,
  statusLine: OBJECT,
  enabledPlugins: OBJECT,
  includeCoAuthoredBy: BOOLEAN,
  cleanupPeriodDays: WHOLE,
};

export const wrongSettings = (config: unknown): ConfigFinding[] =>
  Object.entries(SETTINGS).flatMap(([name, kind]): ConfigFinding[] => {
    const value = valueAt(config, name);
    if (value === undefined || kind.accepts(value)) return [];
    const [message, fix] = [`${name} has a wrong value`, `make it ${kind.wording}`];
    return [{ severity: 'error', code: 'invalid-setting', path: name.split('.'), message, fix, loses: 'file' }];
  });
