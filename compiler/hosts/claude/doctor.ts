import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Diagnostic, warningWith } from '../../model/diagnostic.ts';
import { isOwnCommand } from '../../model/runtime.ts';
import { asList, stringOr } from '../../model/values.ts';
import { objectAt } from '../../support/json.ts';
import { readState } from '../../support/parse-json.ts';
import { foldersUpTo } from '../../support/paths.ts';
import { type ConfigFile, handlersIn, hasHooks, misplaced, readJsonConfig } from '../kit/config/file.ts';
import type { Handler } from '../kit/config/hook-config.ts';
import { type DoctorSpec, type Site, switchedOffBy } from '../kit/doctor.ts';
import { configFormat } from './config.ts';
import { withOwnLine } from './handlers.ts';
import { enabledPlugins } from './plugins.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** `settings` are in rising order of precedence, the administrator's last. */
function switchedOff(settings: ConfigFile[], managed: ConfigFile[]): Diagnostic[] {
  const decider = settings.findLast(({ value, isDropped }) => !isDropped && 'disableAllHooks' in value);
  const what = 'your hooks in Claude Code';
  const off = (config: ConfigFile, key: string): Diagnostic[] =>
    switchedOffBy(config, key, what, managed.includes(config) ? 'ask your administrator' : undefined);
  return [
    ...(decider ? off(decider, 'disableAllHooks') : []),
    ...managed.flatMap((one) => off(one, 'allowManagedHooksOnly')),
  ];
}

function untrusted({ root, mainTop }: Site, config: ConfigFile): Diagnostic[] {
  const state = readState(join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'));
  const isTrusted = (folder: string): unknown =>
    objectAt(state, 'projects', folder.replaceAll('\\', '/')).hasTrustDialogAccepted;
  if ([...foldersUpTo(root), mainTop].some(isTrusted)) return [];
  const message = 'Claude Code does not trust this folder yet; an interactive session runs no hook until it does';
  return [config.at(['hooks'], warningWith('untrusted-folder', message, 'start `claude` here and trust the folder'))];
}

/** A session started below the root reads only the personal file. */
function lostInSubdirectories(site: Site, shared: ConfigFile, personal: ConfigFile[]): Diagnostic[] {
  const copies = new Set(personal.flatMap(handlersIn).map(({ event, fields }) => `${event} ${fields.command}`));
  const lost = handlersIn(shared).filter(({ event, fields }) => !copies.has(`${event} ${fields.command}`));
  const finding = (whose: string, fix: string): Diagnostic[] => {
    const message = `Claude Code skips ${whose} when it is started in a subdirectory, as .claude/settings.local.json lacks them`;
    return [shared.at(['hooks'], warningWith('missing-subdirectory-entry', message, fix))];
  };
  const isOwn = ({ fields }: Handler): boolean => isOwnCommand(stringOr(fields.command));
  if (site.isInstalledClone && lost.some(isOwn))
    return finding("hookc's hooks", 'run `hookc install` once in this clone');
  if (site.cwd === site.root || lost.length === 0) return [];
  return finding('these hooks', "start it in the repo's root, or repeat them word for word in that file");
}

const withOwnLines = (config: ConfigFile): ConfigFile => ({
  ...config,
  handlers: config.handlers.map((handler) => ({ ...handler, fields: withOwnLine(handler.fields) })),
});

export const doctor: DoctorSpec = {
  mergesIdentical: true,
  startKeys: ['command'],

  examine(site) {
    const { home, isUsed } = site;
    const read = (...parts: string[]): ConfigFile[] => readJsonConfig(configFormat, join(...parts));
    const folder = join(site.root, '.claude');
    const shared = folder === home ? [] : read(folder, 'settings.json');
    const personal = [...new Set([site.mainTop, site.root])].flatMap((top) => read(top, '.claude/settings.local.json'));
    const managed = read(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json');
    const settings = [...read(home, 'settings.json'), ...shared, ...personal, ...managed];

    const installed = objectAt(readState(join(home, 'plugins/installed_plugins.json')), 'plugins');
    const copyOf = (name: string, marketplace: string): string =>
      stringOr(objectAt(asList(installed[`${name}@${marketplace}`])[0]).installPath);
    const inPlugins = enabledPlugins(settings, site.root, copyOf).flatMap((plugin) =>
      readJsonConfig(configFormat, join(plugin.folder, 'hooks/hooks.json'), plugin),
    );
    const configs = [...settings.map(withOwnLines), ...inPlugins];

    const inRepo = [...shared, ...personal].find(hasHooks);
    const findings = [
      ...(configs.some(hasHooks) ? switchedOff(settings, managed) : []),
      ...(inRepo && isUsed ? untrusted(site, inRepo) : []),
      ...shared.flatMap((config) => lostInSubdirectories(site, config, personal)),
      ...misplaced(
        configFormat,
        [join(folder, 'hooks.json'), join(folder, 'hooks/hooks.json')],
        '.claude/settings.json',
      ),
    ];
    return { configs, findings };
  },
};
