import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hostsNamed } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { type Diagnostic, hasErrors, type Problem } from '../../model/diagnostic.ts';
import { asList, type JsonObject, type JsonPath } from '../../model/values.ts';
import { didYouMean } from '../../support/suggest.ts';
import type { HookSpec, RuleSpec } from '../schema/hook.ts';
import type { HookSettings } from '../schema/project.ts';
import { validateHook } from '../schema/validators.ts';
import { optionValues } from './options.ts';
import { checkShape } from './shape.ts';
import { readYaml, type YamlFile } from './yaml.ts';

/** A hook as its author wrote it, with a repo's settings on top. */
export interface Hook {
  name: string;
  /** Absolute. */
  folder: string;
  file: YamlFile;
  /** The well-formed part of hook.yaml. */
  spec: Partial<HookSpec>;
  /** Some of hook.yaml was malformed and is missing from `spec`. */
  incomplete: boolean;
  /** The hosts that it is compiled for. */
  hosts: Host[];
  settings: HookSettings;
  options: JsonObject;
  /** Places a problem where an option got its value. */
  atOption(name: string, problem: Problem): Diagnostic;
  diagnostics: Diagnostic[];
}

/** The `.yaml` and `.yml` spellings of a file, as far as they exist. */
export const yamlFilesAt = (folder: string, stem: string): string[] =>
  ['yaml', 'yml'].map((extension) => join(folder, `${stem}.${extension}`)).filter((path) => existsSync(path));

export const isHookFolder = (folder: string): boolean => yamlFilesAt(folder, 'hook').length > 0;

/** A malformed rule or test leaves a hole, so that the others keep their positions. */
export const rulesOf = ({ spec }: Pick<Hook, 'spec'>): [Partial<RuleSpec>, JsonPath][] =>
  asList(spec.rules).flatMap((rule, index): [Partial<RuleSpec>, JsonPath][] => [[rule, ['rules', index]]]);

/** How much is dropped for a malformed value: in a rule, one key; elsewhere, a whole test or top-level key. */
const lostDepth = ([key, next]: JsonPath): number =>
  key === 'rules' && /^\d+$/.test(String(next)) ? 3 : key === 'rules' || key === 'tests' ? 2 : 1;

export function loadHook(folder: string): Hook {
  const file = readYaml(yamlFilesAt(folder, 'hook'));
  const { spec, diagnostics } = checkShape<HookSpec>(file, validateHook, lostDepth);
  const incomplete = hasErrors(diagnostics);
  const atOption = (name: string, problem: Problem): Diagnostic => file.at(['options', name, 'default'], problem);
  const declared = spec.options ?? {};
  const defaults = Object.entries(declared).flatMap(([name, option]) =>
    'default' in option ? [[name, option.default]] : [],
  );
  const options = optionValues(declared, Object.fromEntries(defaults), (name, problem) => {
    diagnostics.push(atOption(name, problem));
  });
  const hosts = hostsNamed(spec.hosts);
  return {
    name: basename(folder),
    folder,
    file,
    spec,
    incomplete,
    hosts,
    settings: {},
    options,
    atOption,
    diagnostics,
  };
}

/** The hook without the hosts that are not named. They are then neither checked nor compiled for. */
export function onlyOn(hook: Hook, names: string | string[] | undefined): Hook {
  if (names === undefined) return hook;
  const used = hostsNamed(hook.settings.hosts).filter((host) => hostsNamed(names).includes(host));
  const hosts = hook.hosts.filter((host) => used.includes(host));
  return { ...hook, hosts, settings: { ...hook.settings, hosts: used.map(({ name }) => name) } };
}

/** The hook with settings applied. `at` places a problem within the settings. */
export function configure(
  hook: Hook,
  settings: HookSettings,
  at: (path: JsonPath, problem: Problem) => Diagnostic,
): Hook {
  const diagnostics = [...hook.diagnostics];
  const report = (path: JsonPath, problem: Problem): void => {
    if (!hook.incomplete) diagnostics.push(at(path, problem));
  };
  const given = optionValues(hook.spec.options ?? {}, settings.options ?? {}, (name, problem) =>
    report(['options', name], problem),
  );
  const ids = rulesOf(hook).flatMap(([{ id }]) => id ?? []);
  for (const id of Object.keys(settings.rules ?? {}).filter((one) => !ids.includes(one))) {
    report(['rules', id], {
      code: 'unknown-rule',
      message: `${hook.name} has no rule "${id}"`,
      fix: didYouMean(id, ids),
    });
  }
  const limited = onlyOn(hook, settings.hosts);
  return {
    ...limited,
    settings: { ...hook.settings, ...settings, hosts: limited.settings.hosts },
    options: { ...hook.options, ...given },
    atOption: (name, problem) => (name in given ? at(['options', name], problem) : hook.atOption(name, problem)),
    diagnostics,
  };
}
