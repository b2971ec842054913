import { join, relative } from 'node:path';
import { type Diagnostic, errorWith } from '../../model/diagnostic.ts';
import { type JsonObject, stringOr } from '../../model/values.ts';
import { objectAt } from '../../support/json.ts';
import { readState } from '../../support/parse-json.ts';
import { foldersUpTo, shownPath } from '../../support/paths.ts';
import { isFolder, namesIn, ON_WINDOWS } from '../../support/probe.ts';
import { aboutFile, scriptText } from '../../support/source.ts';
import { isOlder } from '../../support/text.ts';
import {
  type ConfigFile,
  type ConfiguredHandler,
  handlersIn,
  hasHooks,
  misplaced,
  readJsonConfig,
} from '../kit/config/file.ts';
import type { Handler } from '../kit/config/hook-config.ts';
import type { DoctorSpec, Examination, Site } from '../kit/doctor.ts';
import { configFormat } from './config.ts';
import { EVENTS } from './events.ts';
import { reviewHash, reviewKey } from './review.ts';
import { readSettings } from './toml-config.ts';

/** `settings` are in rising order of precedence. */
function switchedOff(settings: ConfigFile[]): Diagnostic[] {
  const switches = settings.flatMap((config) =>
    ['codex_hooks', 'hooks'].map((key) => ({ config, key, value: objectAt(config.value, 'features')[key] })),
  );
  const decider = switches.findLast(({ value }) => value !== undefined);
  if (decider?.value !== false) return [];
  const problem = errorWith('hooks-off', 'this switches off every hook in Codex', 'remove it');
  return [decider.config.at(['features', decider.key], problem)];
}

/** Trust in a parent folder does not count. */
function untrusted({ cwd, top, mainTop }: Site, user: JsonObject, config: ConfigFile): Diagnostic[] {
  const level = [cwd, top, mainTop].map((folder) => objectAt(user, 'projects', folder).trust_level).find(Boolean);
  if (level === 'trusted') return [];
  const message = 'Codex does not trust this folder, so it runs none of its hooks';
  return [config.at(['hooks'], { code: 'untrusted-folder', message, fix: 'start `codex` here and trust the folder' })];
}

const REVIEW_STATES = {
  unreviewed: ['unreviewed-hook', 'never reviewed', 'start `codex` and approve them in its review, or with /hooks'],
  changed: [
    'unreviewed-hook',
    'changed or moved since the review',
    'start `codex` and approve them again, or with /hooks',
  ],
  disabled: ['hooks-off', 'switched off', 'switch them on with /hooks in Codex'],
} as const;

function reviewStateOf(user: JsonObject, handler: ConfiguredHandler): keyof typeof REVIEW_STATES | undefined {
  const { enabled, trusted_hash: hash } = objectAt(user, 'hooks', 'state', reviewKey(handler));
  if (enabled === false) return 'disabled';
  if (!hash) return 'unreviewed';
  return hash === reviewHash(handler) ? undefined : 'changed';
}

/** One finding for each file and cause. */
function unreviewed(user: JsonObject, config: ConfigFile): Diagnostic[] {
  const isRun = ({ event, group, fields }: Handler): boolean =>
    group !== undefined && Object.hasOwn(EVENTS, event) && (fields.type === 'command' || fields.type === 'mcp_tool');
  const states = handlersIn(config)
    .filter(isRun)
    .map((handler) => ({ handler, state: reviewStateOf(user, handler) }));
  return Object.entries(REVIEW_STATES).flatMap(([name, [code, cause, fix]]) => {
    const handlers = states.filter(({ state }) => state === name).map(({ handler }) => handler);
    const events = [...new Set(handlers.map(({ event }) => event))].join(', ');
    const message = `Codex skips hooks in this file without a word (${events}): ${cause}`;
    return handlers[0] ? config.at(handlers[0].path, { code, message, fix }) : [];
  });
}

function worktreeFindings({ top, mainTop }: Site): Diagnostic[] {
  const [own, used] = [join(top, '.codex/hooks.json'), join(mainTop, '.codex/hooks.json')];
  const code = 'worktree-config';
  if (scriptText(own) === scriptText(used)) return [];
  if (!isFolder(join(top, '.codex'))) {
    const message = 'Codex runs none of these hooks in a worktree that has no .codex folder';
    return [aboutFile(used, { code, message, fix: 'commit .codex, and check it out here' })];
  }
  const message = `in a worktree Codex reads ${shownPath(used)} instead of this file, and the two differ`;
  return scriptText(own) ? [aboutFile(own, { code, message, fix: 'bring the same hooks to the main checkout' })] : [];
}

function examinePlugin(home: string, id: string): Examination {
  const [name = '', marketplace = ''] = id.split('@');
  const versions = join(home, 'plugins/cache', marketplace, name);
  const newest = namesIn(versions).reduce((best, next) => (isOlder(best, next) ? next : best), '');
  const plugin = { id, folder: join(versions, newest) };
  const { hooks } = readState(join(plugin.folder, '.codex-plugin/plugin.json'));
  const configs = readJsonConfig(configFormat, join(plugin.folder, stringOr(hooks, 'hooks/hooks.json')), plugin);
  const manifest = join(plugin.folder, 'plugin.json');
  if (!configs.some(hasHooks) || !/agent-?plugins/i.test(stringOr(readState(manifest).$schema)))
    return { configs, findings: [] };
  const message = "with this $schema, Codex loads none of the plugin's hooks";
  const problem = errorWith('unread-config', message, "remove $schema in the plugin's source, and add it again");
  return { configs: [], findings: [aboutFile(manifest, problem)] };
}

export const doctor: DoctorSpec = {
  examine(site) {
    const { home, isUsed } = site;
    const userSettings = readSettings(home);
    const user = userSettings[0]?.value ?? {};
    const layers = foldersUpTo(site.cwd)
      .filter((folder) => folder.length >= site.top.length)
      .map((folder) => join(site.mainTop, relative(site.top, folder), '.codex'))
      .filter((folder) => folder !== home)
      .reverse();
    const projectSettings = layers.flatMap(readSettings);
    const hookFile = (folder: string): ConfigFile[] => readJsonConfig(configFormat, join(folder, 'hooks.json'));
    const inRepo = [...layers.flatMap(hookFile), ...projectSettings];
    const plugins = Object.keys(objectAt(user, 'plugins'))
      .filter((id) => objectAt(user, 'plugins', id).enabled !== false)
      .map((id) => examinePlugin(home, id));
    const configs = [...hookFile(home), ...userSettings, ...inRepo, ...plugins.flatMap((plugin) => plugin.configs)];

    const folder = join(site.root, '.codex');
    const inHooks = namesIn(join(folder, 'hooks')).filter((name) => name.endsWith('.json'));
    const strays = [join(folder, 'hooks.local.json'), ...inHooks.map((name) => join(folder, 'hooks', name))];
    const first = inRepo.find(hasHooks);
    const findings = [
      ...(configs.some(hasHooks) ? switchedOff([...userSettings, ...projectSettings]) : []),
      ...(isUsed && first ? untrusted(site, user, first) : []),
      ...(isUsed ? configs.filter(({ isDropped }) => !isDropped).flatMap((config) => unreviewed(user, config)) : []),
      ...worktreeFindings(site),
      ...plugins.flatMap((plugin) => plugin.findings),
      ...misplaced(configFormat, strays, '.codex/hooks.json'),
    ];
    return { configs, findings };
  },

  // On Windows the line goes to PowerShell, which is not followed.
  startKeys: ON_WINDOWS ? [] : ['command'],
};
