import { dirname, resolve } from 'node:path';
import { asList, type JsonObject, stringOr } from '../../model/values.ts';
import { objectOr } from '../../support/json.ts';
import type { Shell } from '../kit/relocate.ts';
import { filledIn, type HandlerOrigin, pluginVariables, type Start, shellStarts } from '../kit/start.ts';

export const SHELL_OF_FIELD: Record<string, Shell> = {
  bash: 'sh',
  command: 'sh',
  linux: 'sh',
  osx: 'sh',
  powershell: 'powershell',
  windows: 'powershell',
};

export function startsOf(handler: JsonObject, origin: HandlerOrigin): Start[] {
  if ((handler.type ?? 'command') !== 'command') return [];
  const { top, plugin, config } = origin;
  const pluginRoots = pluginVariables(origin, ['PLUGIN_ROOT', 'COPILOT_PLUGIN_ROOT', 'CLAUDE_PLUGIN_ROOT']);
  const env = Object.entries(objectOr(handler.env)).map(([name, value]) => [name, String(value)]);
  const place = {
    cwd: resolve(plugin ?? top, filledIn(stringOr(handler.cwd), pluginRoots)),
    variables: {
      COPILOT_PROJECT_DIR: top,
      CLAUDE_PROJECT_DIR: top,
      COPILOT_HOOK_DIR: dirname(config),
      ...pluginRoots,
      ...Object.fromEntries(env),
    },
  };
  if (!('exec' in handler)) return shellStarts(handler, SHELL_OF_FIELD, place);
  const command = [handler.exec, ...asList(handler.args)].map((word) => filledIn(word, pluginRoots));
  return [{ ...place, key: 'exec', shell: 'sh', command }];
}
