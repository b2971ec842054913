import type { JsonObject } from '../../model/values.ts';
import type { Shell } from './relocate.ts';

/** Where a handler is configured. Paths are absolute. */
export interface HandlerOrigin {
  /** The folder that the host is started in. */
  root: string;
  /** The top of the git checkout. */
  top: string;
  config: string;
  /** The folder of the plugin that it belongs to. */
  plugin?: string;
}

/** One way in which a host starts a command handler. */
export interface Start {
  /** A line for the shell, or a program and its arguments. */
  command: string | string[];
  /** The handler's key that holds it. */
  key: string;
  shell: Shell;
  cwd: string;
  /** What the host sets, besides the user's environment. */
  variables: Record<string, string>;
  /** How to name the repo's root in a command, on a host where a relative path does not always start there. */
  rootSpelling?: string;
}

export const pluginVariables = ({ plugin }: HandlerOrigin, names: string[]): Record<string, string> =>
  plugin ? Object.fromEntries(names.map((name) => [name, plugin])) : {};

/** Fills in the `${NAME}` placeholders that a host substitutes itself. */
export const filledIn = (word: unknown, variables: Record<string, string>): string =>
  String(word).replace(/\$\{(\w+)\}/g, (whole, name) =>
    Object.hasOwn(variables, name) ? String(variables[name]) : whole,
  );

type StartPlace = Pick<Start, 'cwd' | 'variables' | 'rootSpelling'>;

/** For a host that starts handlers where the session began, and names that folder in `rootVariable`. */
export function startPlace(origin: HandlerOrigin, pluginVariable: string, rootVariable?: string): StartPlace {
  const own = origin.plugin ? pluginVariable : rootVariable;
  return {
    cwd: origin.root,
    variables: { ...(rootVariable && { [rootVariable]: origin.root }), ...pluginVariables(origin, [pluginVariable]) },
    rootSpelling: own ? `\${${own}}` : '$(git rev-parse --show-toplevel)',
  };
}

/** A start for each of these keys that the handler has. */
export const shellStarts = (handler: JsonObject, shells: Record<string, Shell>, place: StartPlace): Start[] =>
  Object.entries(shells).flatMap(([key, shell]) => {
    const command = handler[key];
    return typeof command === 'string' ? { ...place, command, key, shell } : [];
  });
