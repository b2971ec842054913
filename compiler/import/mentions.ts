import { posix } from 'node:path';
import { PLUGIN_ROOT } from '../hosts/relocate.ts';
import { asList, type JsonObject, stringOr } from '../runtime/values.ts';
import type { Found } from './sources.ts';

/** A path in one of a handler's commands. */
export interface Mention {
  /** Relative to the repo or plugin. */
  path: string;
  /** It is anchored at the root, or stands where a command starts a script, so another path can take its place. */
  isMovable: boolean;
}

const REPO_ROOT =
  /\$\{(?:env:)?[A-Z]+_PROJECT_DIR\}|\$(?:env:)?[A-Z]+_PROJECT_DIR\b|\$\(git rev-parse --show-toplevel\)/;
const PATH = /[\p{L}\p{N}_.@-]+(?:[/\\][\p{L}\p{N}_.@-]+)*/u;
const IN_REPO = new RegExp(
  `(?:(?:${REPO_ROOT.source})(?<quote>"?)[/\\\\]|(?<=^|[\\s"';&|(]))(?<path>${PATH.source})`,
  'gu',
);
const IN_PLUGIN = new RegExp(`(?:${PLUGIN_ROOT.source})"?[/\\\\](?<path>${PATH.source})`, 'gu');
const STARTS_SCRIPT =
  /(?:^|[;&|(\n]|\b(?:node|python[\d.]*|(?:ba|z)?sh|ruby|perl|php|run|tsx|bun|pwsh|exec)(?:\s+-[\w-]+)*\s|\s(?:-File|-[efx]|\/c)\s)\s*["']?$/;

/** Calls `visit` for each path in the handler's commands. A returned text takes its place. */
function visitPaths(found: Found, visit: (mention: Mention, quote: string) => string | undefined): JsonObject {
  const inCommand = (command: string): string => {
    const changesFolder = /(?:^|[\s;&|(])cd\s/.test(command);
    return command.replace(IN_REPO, (text, quote: string | undefined, path: string, offset: number) => {
      const isAnchored = quote !== undefined;
      const mention = {
        path: posix.join(isAnchored ? '.' : stringOr(found.value.cwd, '.'), path.replaceAll('\\', '/')),
        isMovable:
          isAnchored || (!changesFolder && STARTS_SCRIPT.test(command.slice(Math.max(0, offset - 80), offset))),
      };
      return visit(mention, quote ?? '') ?? text;
    });
  };
  const inValue = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(inValue) : typeof value === 'string' ? inCommand(value) : value;
  const pairs = Object.entries(found.value);
  return Object.fromEntries(
    pairs.map(([key, value]) => [key, found.importer.commandKeys.includes(key) ? inValue(value) : value]),
  );
}

export function mentionsIn(found: Found): Mention[] {
  const mentions: Mention[] = [];
  visitPaths(found, (mention) => void mentions.push(mention));
  return mentions;
}

/** The handler with each of these scripts named inside the hook's folder. */
export function withMovedScripts(found: Found, scripts: string[]): JsonObject {
  const { variable } = found.importer.host.layout.plugin;
  return visitPaths(found, ({ path }, quote) =>
    scripts.includes(path) ? `\${${variable}}${quote}/${posix.basename(path)}` : undefined,
  );
}

export const commandsOf = ({ importer, value }: Found): string[] =>
  importer.commandKeys.flatMap((key) => asList(value[key]).map(String));

export const pluginPathsIn = (found: Found): string[] =>
  commandsOf(found).flatMap((command) =>
    [...command.matchAll(IN_PLUGIN)].map(({ groups }) => posix.normalize(groups?.path?.replaceAll('\\', '/') ?? '')),
  );
