import { join, resolve } from 'node:path';
import { stringOr } from '../../model/values.ts';
import { objectAt, objectsIn } from '../../support/json.ts';
import { readState } from '../../support/parse-json.ts';
import type { ConfigFile, InstalledPlugin } from '../kit/config/file.ts';

/** A marketplace in a local folder is read in place. */
function folderInMarketplace(settings: ConfigFile[], base: string, name: string, market: string): string | undefined {
  const sources = settings.map(({ value }) => objectAt(value, 'extraKnownMarketplaces', market, 'source'));
  const { source, path } = Object.assign({}, ...sources);
  if (source !== 'directory') return undefined;
  const folder = resolve(base, stringOr(path));
  const { plugins } = readState(join(folder, '.claude-plugin/marketplace.json'));
  const listed = objectsIn(plugins).find((plugin) => plugin.name === name);
  return typeof listed?.source === 'string' ? resolve(folder, listed.source) : undefined;
}

/** The plugins that `enabledPlugins` switches on. Later settings win. `installed` finds a copied plugin. */
export function enabledPlugins(
  settings: ConfigFile[],
  base: string,
  installed: (name: string, marketplace: string) => string | undefined,
): InstalledPlugin[] {
  const switches = Object.assign({}, ...settings.map(({ value }) => objectAt(value, 'enabledPlugins')));
  return Object.entries(switches).flatMap(([id, isOn]) => {
    const [name = '', marketplace = ''] = id.split('@');
    const folder =
      isOn === true && (folderInMarketplace(settings, base, name, marketplace) ?? installed(name, marketplace));
    return folder ? { id, folder } : [];
  });
}
