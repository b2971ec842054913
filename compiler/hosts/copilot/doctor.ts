import { basename, dirname, join } from 'node:path';
import { type Diagnostic, errorWith, warningWith } from '../../model/diagnostic.ts';
import { asList } from '../../model/values.ts';
import { readState } from '../../support/parse-json.ts';
import { foldersUpTo } from '../../support/paths.ts';
import { filesUnder, ON_WINDOWS } from '../../support/probe.ts';
import { aboutFile } from '../../support/source.ts';
import { enabledPlugins } from '../claude/plugins.ts';
import { type ConfigFile, hasHooks, type InstalledPlugin, misplaced, readJsonConfig } from '../kit/config/file.ts';
import { type DoctorSpec, type HostSite, KEEP_ONE, type Site, switchedOffBy } from '../kit/doctor.ts';
import { asCopilotReads, SILENCE_FIX } from './claude-files.ts';
import { configFormat, EVENT_KEYS } from './config.ts';

const read = (path: string, plugin?: InstalledPlugin): ConfigFile[] => readJsonConfig(configFormat, path, plugin);

const isLoaded = (path: string): boolean => path.endsWith('.json') && !basename(path).startsWith('.');

/** Below the top level, JSON without hooks is data, which the CLI passes over. */
const configsUnder = (folder: string): ConfigFile[] =>
  filesUnder(folder)
    .filter((path) => isLoaded(path) && (dirname(path) === folder || 'hooks' in readState(path)))
    .flatMap((path) => read(path));

/** Unlike every other config, the user's settings may hold comments and a BOM. */
const userSettingsAt = (path: string): ConfigFile[] =>
  read(path).map((config) => {
    const findings = config.findings.filter(({ code }) => code !== 'json-comment' && code !== 'json-bom');
    return { ...config, findings, isDropped: config.isDropped && findings.length > 0 };
  });

function pluginConfigs(plugin: InstalledPlugin): ConfigFile[] {
  const own = read(join(plugin.folder, 'hooks.json'), plugin);
  if (own.length > 0) return own;
  return read(join(plugin.folder, 'hooks/hooks.json'), plugin).map((config) => asCopilotReads(config, true));
}

function placementFindings({ root, top }: Site, hookFiles: ConfigFile[]): Diagnostic[] {
  const folder = join(root, '.github/hooks');
  const rightPlace = 'a .json file directly in .github/hooks, at the top of the git repo';
  const skipped = filesUnder(folder).filter((path) => /\.jsonc?$/i.test(path) && (root !== top || !isLoaded(path)));
  const nested = hookFiles.filter((config) => dirname(config.path) !== join(top, '.github/hooks') && hasHooks(config));
  const message = 'the Copilot CLI runs the hooks in this file, but VS Code does not look in subfolders';
  const fix = `if it is a config, make it ${rightPlace}; if it is data, move it out`;
  return [
    ...misplaced(configFormat, [join(root, '.github/hooks.json'), ...skipped], rightPlace),
    ...nested.map(({ path }) => aboutFile(path, warningWith('nested-config', message, fix))),
  ];
}

function untrusted({ top, mainTop, home }: HostSite, config: ConfigFile): Diagnostic[] {
  const trusted = asList(readState(join(home, 'config.json')).trustedFolders);
  const { COPILOT_ALLOW_ALL, GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS } = process.env;
  if ([COPILOT_ALLOW_ALL, GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS].includes('true')) return [];
  if ([top, mainTop].flatMap((folder) => foldersUpTo(folder)).some((folder) => trusted.includes(folder))) return [];
  const message = 'Copilot does not trust this folder, so `copilot -p` runs tools and skips these hooks without a word';
  const fix = 'start `copilot` here, trust the folder and have it remember that';
  return [config.at(['hooks'], errorWith('untrusted-folder', message, fix))];
}

const switchedOff = (config: ConfigFile, what: string): Diagnostic[] =>
  switchedOffBy(config, 'disableAllHooks', `${what} in Copilot`);

export const doctor: DoctorSpec = {
  eventOf: (key) => EVENT_KEYS.get(key),
  duplicateFix: ({ config }) => (basename(dirname(config.path)) === '.claude' ? SILENCE_FIX : KEEP_ONE),

  examine(site) {
    const { home, isUsed } = site;
    const settingsIn = (folder: string): ConfigFile[] =>
      ['settings.json', 'settings.local.json'].flatMap((name) => read(join(site.top, folder, name)));
    const hookFiles = configsUnder(join(site.top, '.github/hooks'));
    const [userFiles, userSettings] = [configsUnder(join(home, 'hooks')), userSettingsAt(join(home, 'settings.json'))];
    const repoSettings = settingsIn('.github/copilot');
    const first = [...hookFiles, ...repoSettings].find(hasHooks);
    const borrowed =
      isUsed || first ? settingsIn('.claude').map((config) => asCopilotReads(config, first !== undefined)) : [];
    const settings = [...userSettings, ...borrowed, ...repoSettings].filter(({ isDropped }) => !isDropped);
    const copyOf = (name: string, marketplace: string): string => join(home, 'installed-plugins', marketplace, name);
    const plugins = enabledPlugins(settings, site.top, copyOf).flatMap(pluginConfigs);
    const own = [...userFiles, ...userSettings, ...hookFiles, ...repoSettings];

    const findings = [
      ...placementFindings(site, hookFiles),
      ...[...userFiles, ...hookFiles].flatMap((config) => switchedOff(config, "this file's hooks")),
      ...(own.some(hasHooks) ? settings.flatMap((config) => switchedOff(config, "this repo's hooks")) : []),
      ...(isUsed && first ? untrusted(site, first) : []),
    ];
    return { configs: [...own, ...borrowed, ...plugins], findings };
  },

  // On Windows the line goes to PowerShell, which is not followed.
  startKeys: [
    'exec',
    ...(ON_WINDOWS ? [] : [...(process.platform === 'linux' ? ['linux'] : []), 'bash', 'command', 'powershell']),
  ],
};
