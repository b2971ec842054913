import Type, { type Static } from 'typebox';
import { MODES } from '../../model/policy.ts';
import { byType, choice, flag, kebabCase, mapOf, settings, text } from '../../support/schema.ts';
import { header, hosts, mode, onError, timeout } from './shared.ts';

export const hookSettings = settings({
  path: text("The hook's folder, relative to this file, when it is neither bundled nor under `source`."),
  enabled: flag('`false` switches the hook off.'),
  hosts: hosts('Limits this hook to these hosts.'),
  mode,
  onError,
  timeout,
  options: mapOf(Type.Unknown(), 'Values for the options that the hook declares.'),
  rules: mapOf(
    byType('boolean', Type.Boolean(), choice(['off', ...MODES])),
    'By rule id: `off`, or a mode for that rule alone.',
  ),
});

export const project = settings({
  ...header,
  hosts: hosts('The hosts to install for. Default: all.'),
  source: text("The folder of the repo's own hooks, all of which are on. Default: `src/hooks`."),
  marketplace: kebabCase(
    'The name of the marketplace that `hookc build` writes. Hosts know a marketplace by its name alone. Default: `hookc`.',
  ),
  hooks: byType(
    'null',
    Type.Null(),
    mapOf(byType('null', Type.Null(), hookSettings), 'By hook name.'),
    'The bundled hooks that are on, and settings for any hook.',
  ),
});

export const projectSchema = { title: 'hookc.yaml', ...project };

export type ProjectSpec = Static<typeof project>;
export type HookSettings = Static<typeof hookSettings>;
