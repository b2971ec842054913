import { basename, dirname, join } from 'node:path';
import {
  aboutFile,
  type ConfigFile,
  misplaced,
  type Plugin,
  readJsonConfig,
} from '../../commands/doctor/config-file.ts';
import { hasHooks } from '../../commands/doctor/handlers.ts';
import type { HostDoctor } from '../../commands/doctor/host-doctor.ts';
import { homeOf, type Site } from '../../commands/doctor/site.ts';
import { readState } from '../../commands/doctor/state.ts';
import type { Diagnostic } from '../../model/diagnostic.ts';
import { asList } from '../../model/values.ts';
import { upFrom } from '../../support/paths.ts';
import { filesUnder, ON_WINDOWS } from '../../support/probe.ts';
import { enabledPlugins } from '../claude/doctor/plugins.ts';
import { EVENT_KEYS } from './config.ts';
import { asCopilotReads, SILENCE_FIX } from './doctor/claude-files.ts';
import { copilot } from './index.ts';

const isLoaded = (path: string): boolean => path.endsWith('.json') && !basename(path).startsWith('.');

/** Below the top level, JSON without hooks is data, which the CLI passes over. */
const configsUnder = (folder: string): ConfigFile[] =>
  filesUnder(folder)
    .filter((path) => isLoaded(path) && (dirname(path) === folder || 'hooks' in readState(path)))
    .flatMap((path) => readJsonConfig(copilot, path));

/** Unlike every other config, the user's settings may hold comments and a BOM. */
const userSettingsAt = (path: string): ConfigFile[] =>
  readJsonConfig(copilot, path).map((config) => {
    const findings = config.findings.filter(({ code }) => code !== 'json-comment' && code !== 'json-bom');
    return { ...config, findings, isDropped: config.isDropped && findings.length > 0 };
  });

function pluginConfigs(plugin: Plugin): ConfigFile[] {
  const own = readJsonConfig(copilot, join(plugin.folder, 'hooks.json'), plugin);
  if (own.length > 0) return own;
  return readJsonConfig(copilot, join(plugin.folder, 'hooks/hooks.json'), plugin).map((config) =>
    asCopilotReads(config, true),
  );
}

function placementFindings({ root, top }: Site, hookFiles: ConfigFile[]): Diagnostic[] {
  const folder = join(root, '.github/hooks');
  const rightPlace = 'a .json file directly in .github/hooks, at the top of the git repo';
  const skipped = filesUnder(folder).filter((path) => /\.jsonc?$/i.test(path) && (root !== top || !isLoaded(path)));
  const nested = hookFiles.filter((config) => dirname(config.path) !== join(top, '.github/hooks') && hasHooks(config));
  return [
    ...misplaced(copilot, [join(root, '.github/hooks.json'), ...skipped], rightPlace),
    ...nested.map(({ path }) =>
      aboutFile(path, {
        severity: 'warning',
        code: 'nested-config',
        message: 'the Copilot CLI runs the hooks in this file, but VS Code does not look in subfolders',
        fix: `if it is a config, make it ${rightPlace}; if it is data, move it out`,
      }),
    ),
  ];
}

function untrusted({ top, mainTop }: Site, home: string, config: ConfigFile): Diagnostic[] {
  const trusted = asList(readState(join(home, 'config.json')).trustedFolders);
  const { COPILOT_ALLOW_ALL, GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS } = process.env;
  if ([COPILOT_ALLOW_ALL, GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS].includes('true')) return [];
  if ([top, mainTop].flatMap(upFrom).some((folder) => trusted.includes(folder))) return [];
  const message = 'Copilot does not trust this folder, so `copilot -p` runs tools and skips these hooks without a word';
  return [
    config.at(['hooks'], {
      code: 'untrusted-folder',
      message,
      fix: 'start `copilot` here, trust the folder and have it remember that',
    }),
  ];
}

const switchedOff = (config: ConfigFile, what: string): Diagnostic[] =>
  config.value.disableAllHooks === true
    ? [
        config.at(['disableAllHooks'], {
          code: 'hooks-off',
          message: `disableAllHooks switches off ${what} in Copilot`,
          fix: 'remove it',
        }),
      ]
    : [];

export const doctor: HostDoctor = {
  mergesIdentical: false,
  eventOf: (key) => EVENT_KEYS.get(key),
  duplicateFix: ({ config }) => (basename(dirname(config.path)) === '.claude' ? SILENCE_FIX : undefined),

  examine(site, isUsed) {
    const home = homeOf(copilot);
    const settingsIn = (folder: string): ConfigFile[] =>
      ['settings.json', 'settings.local.json'].flatMap((name) => readJsonConfig(copilot, join(site.top, folder, name)));
    const hookFiles = configsUnder(join(site.top, '.github/hooks'));
    const [userFiles, userSettings] = [configsUnder(join(home, 'hooks')), userSettingsAt(join(home, 'settings.json'))];
    const repoSettings = settingsIn('.github/copilot');
    const first = [...hookFiles, ...repoSettings].find(hasHooks);
    const borrowed =
      isUsed || first ? settingsIn('.claude').map((config) => asCopilotReads(config, first !== undefined)) : [];
    const settings = [...userSettings, ...borrowed, ...repoSettings].filter(({ isDropped }) => !isDropped);
    const copyOf = (name: string, marketplace: string): string => join(home, 'installed-plugins', marketplace, name);
    const plugins = enabledPlugins(
      settings.map(({ value }) => value),
      site.top,
      copyOf,
    ).flatMap(pluginConfigs);
    const own = [...userFiles, ...userSettings, ...hookFiles, ...repoSettings];

    const findings = [
      ...placementFindings(site, hookFiles),
      ...[...userFiles, ...hookFiles].flatMap((config) => switchedOff(config, "this file's hooks")),
      ...(own.some(hasHooks) ? settings.flatMap((config) => switchedOff(config, "this repo's hooks")) : []),
      ...(isUsed && first ? untrusted(site, home, first) : []),
    ];
    return { configs: [...own, ...borrowed, ...plugins], findings };
  },

  // On Windows the line goes to PowerShell, which is not followed.
  startKeys: [
    'exec',
    ...(ON_WINDOWS ? [] : [...(process.platform === 'linux' ? ['linux'] : []), 'bash', 'command', 'powershell']),
  ],
};
