import { existsSync } from 'node:fs';
import { basename, isAbsolute, join, posix, relative } from 'node:path';
import { NODE_SCRIPT } from '../../build/analyse/native.ts';
import {
  type Argument,
  type Command,
  type CommandLine,
  INTERPRETER,
  pathOf,
  readCommandLine,
  SCRIPT_NAME,
  SHELL,
  scriptWord,
  withoutRunner,
} from '../../hosts/kit/command-line.ts';
import { isCommand } from '../../hosts/kit/config/hook-config.ts';
import type { CommandHost } from '../../hosts/kit/host.ts';
import { withWord } from '../../hosts/kit/importer.ts';
import type { HandlerOrigin, Start } from '../../hosts/kit/start.ts';
import { asList, type JsonObject } from '../../model/values.ts';
import { readIfPresent } from '../../support/disk.ts';
import { isExecutable, isFile, isFolder, ON_WINDOWS } from '../../support/probe.ts';

/** A word in one of a handler's commands, taken as a path. */
export interface Mention {
  /** Relative to the repo or plugin. */
  path: string;
  start: Start;
  word: Argument;
  /** The command that starts it as a script. */
  command?: Command;
}

export interface HandlerCommands {
  mentions: Mention[];
  lines: (CommandLine & { start: Start })[];
}

/** Reads the handler's command for each shell and system. */
export function readHandler(host: CommandHost, handler: JsonObject, origin: HandlerOrigin): HandlerCommands {
  const starts = isCommand(handler) ? host.startsOf(handler, origin) : [];
  const lines = starts.map((start) => ({ ...readCommandLine(start, origin.top), start }));
  const base = origin.plugin ?? origin.root;
  const mentions = lines.flatMap(({ words, commands, start }) =>
    words.flatMap((word) => {
      const command = commands.find((one) => scriptWord(one) === word);
      // A path can be part of a word, as in --rules=PATH.
      const inner = command ? [] : word.value.split(`${base}/`).slice(1);
      const paths = inner.length > 0 ? inner.map((rest) => join(base, rest.replace(/['":;,)].*/s, ''))) : pathOf(word);
      return asList(paths).map((path) => ({ path: relative(base, path).replaceAll('\\', '/'), start, word, command }));
    }),
  );
  return { mentions, lines };
}

export const isOutside = (path: string): boolean => path.split('/')[0] === '..' || isAbsolute(path);

/** The word that decides which script a command starts, when only running the line would reveal it. */
function hiddenScript(command: Command): string | undefined {
  const [program, ...args] = withoutRunner(command).map(({ value }) => value);
  const awaitsScript =
    INTERPRETER.test(basename(program ?? '')) && args.every((arg) => /^(?:run$|-(?![emp]$))/.test(arg));
  const script = scriptWord(command);
  if (script) return pathOf(script) ? undefined : script.value;
  return program === undefined || awaitsScript ? command.unknown : undefined;
}

/** An import would switch on a script that cannot start today, or generate a path that leads nowhere. */
function whyNotStarted(base: string, { path, word, command, start }: Mention): string | undefined {
  const full = join(base, path);
  const shown = isOutside(path) ? word.value : path;
  if (word.unset) return `${word.unset} is not set for this hook, so its script is not found`;
  if (!existsSync(full)) return `${shown} does not exist`;
  if (ON_WINDOWS || start.shell !== 'sh' || !isFile(full)) return undefined;
  const [program] = command?.argv ?? [];
  if (word === program && !isExecutable(full)) return `${shown} is not executable, so this hook does not run`;
  const text = String(readIfPresent(full));
  const breaksShell = SHELL.test(basename(program?.value ?? '')) && text.includes('\r\n');
  return breaksShell || (word === program && /^#!.*\r\n/.test(text)) ? `${shown} has Windows line ends` : undefined;
}

/** Why a handler cannot be imported with the certainty that it will do what it does now. */
export function whyLeft(base: string, { lines, mentions }: HandlerCommands): string | undefined {
  for (const { start, hasErrors, commands, unknown } of lines) {
    const hidden =
      commands.map(hiddenScript).find(Boolean) ??
      unknown.find(
        (text) => /PLUGIN_ROOT/.test(text) || (/\$.*\//.test(text) && SCRIPT_NAME.test(text.replace(/["']/g, ''))),
      );
    if (hasErrors) return `hookc cannot read the syntax of its ${start.key}`;
    if (hidden) return `only running it would show which file ${hidden} is`;
    if (!isFolder(start.cwd)) return `there is no folder ${relative(base, start.cwd)} to start it in`;
  }
  return mentions.map((mention) => mention.command && whyNotStarted(base, mention)).find(Boolean);
}

const isPlainName = (path: string): boolean => /^[\p{L}\p{N}_.@+-]+$/u.test(posix.basename(path));

/** Why the path of a copy cannot take the place of this mention. */
export function whyFixed(root: string, { path, word, command, start }: Mention): string | undefined {
  if (!command || !word.span) return `the command does more with ${path} than start it`;
  if (command.hasMoved && !command.isFirst && !isAbsolute(word.value))
    return `the command may change folder before it starts ${path}`;
  if (isOutside(relative(root, start.cwd).replaceAll('\\', '/'))) return 'the command starts outside the repo';
  if (!isPlainName(path.replaceAll(' ', start.shell === 'sh' ? '' : ' '))) return `the name of ${path} needs quoting`;
  const [program] = withoutRunner(command);
  // A copy is bundled for Node.
  return NODE_SCRIPT.test(path) && program !== word && !/^node(?:\.exe)?$/.test(basename(program?.value ?? ''))
    ? `${path} is run by ${program?.value}, with the repo's own set-up`
    : undefined;
}

/** The handler with each of these mentions naming a file in the hook's folder. */
export function withMovedScripts(host: CommandHost, handler: JsonObject, mentions: Mention[]): JsonObject {
  return mentions.reduceRight((moved, { path, word, start }) => {
    const copy = `\${${host.pluginVariable}}/${posix.basename(path)}`;
    const needsQuotes = typeof start.command === 'string' && !isPlainName(path);
    return withWord(moved, start, word.span ?? [0, 0], needsQuotes ? `"${copy}"` : copy);
  }, handler);
}
