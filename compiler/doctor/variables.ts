import type { Plugin } from './config-file.ts';

export const pluginVariables = (plugin: Plugin | undefined, names: string[]): Record<string, string> =>
  plugin ? Object.fromEntries(names.map((name) => [name, plugin.folder])) : {};

/** The program and arguments of a hook that runs without a shell, with the host's `${NAME}` placeholders filled in. */
export const filledIn = (argv: unknown[], variables: Record<string, string>): string[] =>
  argv.map((word) =>
    String(word).replace(/\$\{(\w+)\}/g, (whole, name) =>
      Object.hasOwn(variables, name) ? String(variables[name]) : whole,
    ),
  );
