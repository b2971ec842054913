import { join } from 'node:path';
import { plainMarkdown } from '../../compiler/build/emit/catalogue.ts';
import { hookNamesIn } from '../../compiler/build/load/folders.ts';
import { loadHook } from '../../compiler/build/load/hook.ts';
import { COMMANDS, createProgram } from '../../compiler/commands/program.ts';
import { HOSTS, hostsNamed, loadDrivers } from '../../compiler/hosts/index.ts';
import { EVENT_NAMES } from '../../compiler/model/event.ts';
import { BUNDLED_HOOKS } from '../../compiler/package.ts';
import { markdownTable } from '../../compiler/support/text.ts';
import { cell, code } from './schema-tables.ts';

const DRIVERS = await loadDrivers();

const listed = (effects: readonly string[]): string => effects.join(', ') || 'none';

export function portableMatrix(): string {
  const rows = EVENT_NAMES.map((event) => [
    code(event),
    ...HOSTS.map(({ codec }) =>
      Object.entries(codec.capabilities[event])
        .map(([own, effects]) => `${code(own)}: ${listed(effects)}`)
        .join('<br>'),
    ),
  ]);
  return markdownTable(['Event', ...HOSTS.map(({ title }) => title)], rows);
}

/** Events that differ only in their first letter's case share a row. */
export function nativeMatrix(): string {
  const rows = new Map<string, string[]>();
  for (const [column, { name, codec }] of HOSTS.entries()) {
    for (const event of codec.native.eventNames) {
      const row = rows.get(event.toLowerCase()) ?? HOSTS.map(() => '');
      row[column] = `${code(`${name}:${event}`)}: ${listed(codec.native.effects(event))}`;
      rows.set(event.toLowerCase(), row);
    }
  }
  return markdownTable(
    HOSTS.map(({ title }) => title),
    [...rows].sort().map(([, row]) => row),
  );
}

export const testedVersions = (): string =>
  markdownTable(
    ['Host', 'Tested on'],
    DRIVERS.map(({ host, tested }) => [hostsNamed(host)[0]?.title ?? host, code(`${tested.name}@${tested.version}`)]),
  );

export function bundledHooks(): string {
  const rows = hookNamesIn(BUNDLED_HOOKS).map((name) => {
    const { spec } = loadHook(join(BUNDLED_HOOKS, name));
    return [
      `[${code(name)}](../src/hooks/${name}/README.md)`,
      plainMarkdown(spec.description ?? ''),
      Object.keys(spec.options ?? {})
        .map(code)
        .join(', '),
    ];
  });
  return markdownTable(['Hook', 'Job', 'Options'], rows);
}

export async function commandReference(): Promise<string> {
  const { commands } = await createProgram(Object.keys(COMMANDS));
  const sections = commands.map((command) => {
    const rows = [
      ...command.registeredArguments.map((argument) => [code(argument.name()), argument.description]),
      ...command.options.map(({ flags, description }) => [code(flags), description]),
    ];
    const summary = command.description().replace(/^./, (first) => first.toUpperCase());
    return `## hookc ${command.name()}\n\n${code(`hookc ${command.name()} ${command.usage()}`)}: ${summary}.\n\n${markdownTable(
      ['Argument', 'Meaning'],
      rows.map((row) => row.map(cell)),
    )}`;
  });
  return sections.join('\n');
}
