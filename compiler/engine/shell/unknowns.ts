import type { ShellCommand } from '../../model/subjects.ts';

const OPEN = '\ue000';
const CLOSE = '\ue001';
const STAND_IN = /\ue000(\d+)\ue001/g;

export const hasUnknown = (text: string): boolean => text.includes(OPEN);
export const isAllUnknown = (text: string): boolean => hasUnknown(text) && !text.replace(STAND_IN, '').trim();
/** The position just after the last unknown part. */
export const endOfUnknown = (text: string): number => text.lastIndexOf(CLOSE) + 1;

type Origin = { variable: string } | { command: ShellCommand; input: string };

/**
 * Text that the command line does not reveal: a variable from the environment, or a program's output.
 * Each has a stand-in that passes like ordinary text through variables, pipes and inner shells.
 */
export class Unknowns {
  private readonly origins: Origin[] = [];
  private readonly variables = new Map<string, string>();

  /** The same stand-in for the same name. */
  variable(name: string): string {
    const standIn = this.variables.get(name) ?? this.handle(name);
    this.variables.set(name, standIn);
    return standIn;
  }

  /** A stand-in like no other, to name something that has no name. */
  handle(shownAs: string): string {
    return this.add({ variable: shownAs });
  }

  outputOf(command: ShellCommand, input: string): string {
    return this.add({ command, input });
  }

  /** The text as rules see it, with `$NAME` or `$(program)` for each stand-in. */
  show(text: string): string {
    if (!hasUnknown(text)) return text;
    return text.replace(STAND_IN, (standIn, index) => {
      const origin = this.origins[index];
      if (!origin) return standIn;
      return 'variable' in origin ? `$${origin.variable}` : `$(${origin.command.program})`;
    });
  }

  showAll(words: string[]): string[] {
    return words.map((word) => this.show(word));
  }

  /** The commands whose output went into `text`, through any number of pipes. */
  sourcesOf(text: string): ShellCommand[] {
    const sources = new Set<ShellCommand>();
    const texts = [text];
    for (const next of texts) {
      for (const [, index] of next.matchAll(STAND_IN)) {
        const origin = this.origins[Number(index)];
        if (!origin || 'variable' in origin || sources.has(origin.command)) continue;
        sources.add(origin.command);
        texts.push(origin.input);
      }
    }
    return [...sources];
  }

  private add(origin: Origin): string {
    return `${OPEN}${this.origins.push(origin) - 1}${CLOSE}`;
  }
}
