import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ConfigFile, misplaced, readJsonConfig } from '../../commands/doctor/config-file.ts';
import { isGenerated } from '../../commands/doctor/generated.ts';
import { handlersIn, hasHooks } from '../../commands/doctor/handlers.ts';
import type { HostDoctor } from '../../commands/doctor/host-doctor.ts';
import { homeOf, type Site } from '../../commands/doctor/site.ts';
import { readState } from '../../commands/doctor/state.ts';
import { MANIFEST_FILE } from '../../install/manifest.ts';
import type { Diagnostic } from '../../model/diagnostic.ts';
import { asList, stringOr } from '../../model/values.ts';
import { objectAt } from '../../support/json.ts';
import { upFrom } from '../../support/paths.ts';
import { isFile } from '../../support/probe.ts';
import { enabledPlugins } from './doctor/plugins.ts';
import { claude } from './index.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** `settings` are in rising order of precedence, the administrator's last. */
function switchedOff(settings: ConfigFile[], managed: ConfigFile[]): Diagnostic[] {
  const decider = settings.findLast(({ value, isDropped }) => !isDropped && 'disableAllHooks' in value);
  const switches = [
    ...asList(decider).map((config) => [config, 'disableAllHooks'] as const),
    ...managed.map((config) => [config, 'allowManagedHooksOnly'] as const),
  ];
  return switches
    .filter(([config, key]) => config.value[key] === true)
    .map(([config, key]) => {
      const fix = managed.includes(config) ? 'ask your administrator' : 'remove it';
      return config.at([key], { code: 'hooks-off', message: `${key} switches off your hooks in Claude Code`, fix });
    });
}

function untrusted({ root, mainTop }: Site, config: ConfigFile): Diagnostic[] {
  const state = readState(join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'));
  const isTrusted = (folder: string): unknown =>
    objectAt(state, 'projects', folder.replaceAll('\\', '/')).hasTrustDialogAccepted;
  if ([...upFrom(root), mainTop].some(isTrusted)) return [];
  const message = 'Claude Code does not trust this folder yet; an interactive session runs no hook until it does';
  return [
    config.at(['hooks'], {
      severity: 'warning',
      code: 'untrusted-folder',
      message,
      fix: 'start `claude` here and trust the folder',
    }),
  ];
}

/** A session started below the root reads only the personal file. */
function lostInSubdirectories({ cwd, root, top }: Site, shared: ConfigFile, personal: ConfigFile[]): Diagnostic[] {
  const copies = new Set(personal.flatMap(handlersIn).map(({ event, fields }) => `${event} ${fields.command}`));
  const lost = handlersIn(shared).filter(({ event, fields }) => !copies.has(`${event} ${fields.command}`));
  const finding = (whose: string, fix: string): Diagnostic[] => {
    const message = `Claude Code skips ${whose} when it is started in a subdirectory, as .claude/settings.local.json lacks them`;
    return [shared.at(['hooks'], { severity: 'warning', code: 'missing-subdirectory-entry', message, fix })];
  };
  const isInstalled = root === top && [MANIFEST_FILE, '.git/HEAD'].every((path) => isFile(join(root, path)));
  if (isInstalled && lost.some(isGenerated)) return finding("hookc's hooks", 'run `hookc install` once in this clone');
  if (cwd === root || lost.length === 0) return [];
  return finding('these hooks', "start it in the repo's root, or repeat them word for word in that file");
}

export const doctor: HostDoctor = {
  mergesIdentical: true,

  examine(site, isUsed) {
    const read = (...parts: string[]): ConfigFile[] => readJsonConfig(claude, join(...parts));
    const home = homeOf(claude);
    const folder = join(site.root, '.claude');
    const shared = folder === home ? [] : read(folder, 'settings.json');
    const personal = [...new Set([site.mainTop, site.root])].flatMap((top) => read(top, '.claude/settings.local.json'));
    const managed = read(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json');
    const settings = [...read(home, 'settings.json'), ...shared, ...personal, ...managed];

    const installed = objectAt(readState(join(home, 'plugins/installed_plugins.json')), 'plugins');
    const copyOf = (name: string, marketplace: string): string =>
      stringOr(objectAt(asList(installed[`${name}@${marketplace}`])[0]).installPath);
    const plugins = enabledPlugins(
      settings.map(({ value }) => value),
      site.root,
      copyOf,
    );
    const configs = [
      ...settings,
      ...plugins.flatMap((plugin) => readJsonConfig(claude, join(plugin.folder, 'hooks/hooks.json'), plugin)),
    ];

    const inRepo = [...shared, ...personal].find(hasHooks);
    const findings = [
      ...(configs.some(hasHooks) ? switchedOff(settings, managed) : []),
      ...(inRepo && isUsed ? untrusted(site, inRepo) : []),
      ...shared.flatMap((config) => lostInSubdirectories(site, config, personal)),
      ...misplaced(claude, [join(folder, 'hooks.json'), join(folder, 'hooks/hooks.json')], '.claude/settings.json'),
    ];
    return { configs, findings };
  },

  startKeys: ['command'],
};
