import { join, resolve } from 'node:path';
import type { Plugin } from '../../../commands/doctor/config-file.ts';
import { readState } from '../../../commands/doctor/state.ts';
import { isObject, type JsonObject, stringOr } from '../../../model/values.ts';
import { objectAt } from '../../../support/json.ts';

/** A marketplace in a local folder is read in place. */
function folderInMarketplace(
  settings: JsonObject[],
  base: string,
  name: string,
  marketplace: string,
): string | undefined {
  const { source, path } = Object.assign(
    {},
    ...settings.map((one) => objectAt(one, 'extraKnownMarketplaces', marketplace, 'source')),
  );
  if (source !== 'directory') return undefined;
  const folder = resolve(base, stringOr(path));
  const { plugins } = readState(join(folder, '.claude-plugin/marketplace.json'));
  const listed = Array.isArray(plugins)
    ? plugins.find((plugin) => isObject(plugin) && plugin.name === name)
    : undefined;
  return typeof listed?.source === 'string' ? resolve(folder, listed.source) : undefined;
}

/** The plugins that `enabledPlugins` switches on. Later settings win. `installed` finds a copied plugin. */
export function enabledPlugins(
  settings: JsonObject[],
  base: string,
  installed: (name: string, marketplace: string) => string | undefined,
): Plugin[] {
  const switches = Object.assign({}, ...settings.map((one) => objectAt(one, 'enabledPlugins')));
  return Object.entries(switches).flatMap(([id, isOn]) => {
    const [name = '', marketplace = ''] = id.split('@');
    const folder =
      isOn === true && (folderInMarketplace(settings, base, name, marketplace) ?? installed(name, marketplace));
    return folder ? { id, folder } : [];
  });
}
