import { type Command, pathOf, scriptWord } from '../../hosts/kit/command-line.ts';
import type { ConfiguredHandler } from '../../hosts/kit/config/file.ts';
import type { Handler } from '../../hosts/kit/config/hook-config.ts';
import { conditionsOf, type HostDoctor } from '../../hosts/kit/doctor.ts';
import { matchesEverything } from '../../hosts/kit/matcher.ts';
import type { Start } from '../../hosts/kit/start.ts';
import { type Diagnostic, warningWith } from '../../model/diagnostic.ts';
import { shownPath } from '../../support/paths.ts';
import { scriptText } from '../../support/source.ts';
import type { Launcher } from './generated.ts';

/** A handler that starts a program. */
export interface CommandHook {
  handler: ConfiguredHandler;
  start: Start;
  commands: Command[];
  launcher: Launcher | undefined;
}

export const doesNothing = ({ start }: CommandHook): boolean =>
  /^(?:exit 0|true|:)$/.test(String(start.command).trim());

/** Equal for two hooks that run the same script, or copies of it, with the same arguments. */
function workOf({ handler, start, commands }: CommandHook): string {
  const command = commands.find(scriptWord);
  const script = command && !command.unknown ? scriptWord(command) : undefined;
  const text = command && script && scriptText(pathOf(script) ?? '');
  const work = text
    ? [text, command.argv.slice(command.argv.indexOf(script) + 1).map(({ value }) => value)]
    : [start.command, start.cwd, handler.config.plugin?.id];
  return JSON.stringify([work, conditionsOf(handler)]);
}

function overlap({ matcher: first = '' }: Handler, { matcher: second = '' }: Handler): boolean {
  const names = (matcher: string): string[] => matcher.toLowerCase().split(/\s*[|,]\s*/);
  return (
    matchesEverything(first) || matchesEverything(second) || names(first).some((name) => names(second).includes(name))
  );
}

/** The hooks that repeat an earlier one's work on the same event. One of hookc's is named once, whatever its events. */
export function duplicates(doctor: HostDoctor, title: string, hooks: CommandHook[]): Diagnostic[] {
  const earlier = new Map<string, CommandHook[]>();
  const findings = new Map<unknown, Diagnostic>();
  const isMerged = (first: CommandHook, second: CommandHook): boolean =>
    doctor.mergesIdentical &&
    first.handler.config.plugin === second.handler.config.plugin &&
    String(first.start.command) === String(second.start.command);

  for (const hook of hooks.filter((one) => !doesNothing(one))) {
    const { handler, launcher, start } = hook;
    for (const work of launcher?.hooks ?? [workOf(hook)]) {
      const key = `${doctor.eventOf(handler.event)} ${work}`;
      const alike = earlier.get(key) ?? [];
      const twin = alike.find((other) => overlap(other.handler, handler) && !isMerged(other, hook))?.handler;
      alike.push(hook);
      earlier.set(key, alike);
      if (!twin) continue;
      const where = twin.config === handler.config ? 'earlier in this file' : `in ${shownPath(twin.config.path)}`;
      const message = `${title} runs ${launcher ? work : 'this hook'} twice: it is also under ${twin.event} ${where}`;
      const { plugin } = handler.config;
      const fix = plugin
        ? `switch off the plugin ${plugin.id}, or remove the other copy`
        : doctor.duplicateFix(handler);
      const finding = handler.config.at([...handler.path, start.key], warningWith('fires-twice', message, fix));
      findings.set(launcher ? work : hook, finding);
    }
  }
  return [...findings.values()];
}
