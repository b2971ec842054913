import type { OutputFile } from '../model/output.ts';

/** Prettier's default. */
export const WIDTH = 80;
const LIST_OF_SCALARS = /^(.*\[)\r?\n((?:[ \t]*(?:"(?:[^"\\\n]|\\.)*"|[\w.+-]+),?\r?\n)+)[ \t]*(\],?)/gm;

/** Indented JSON with each short list on one line, as Prettier and Biome lay it out. */
export const withShortListsJoined = (json: string): string =>
  json.replace(LIST_OF_SCALARS, (whole, opening: string, items: string, closing: string) => {
    const line = opening + items.trim().replace(/\r?\n[ \t]*/g, ' ') + closing;
    return line.length <= WIDTH ? line : whole;
  });

export const jsonText = (value: object): string => `${withShortListsJoined(JSON.stringify(value, null, 2))}\n`;

export const jsonFile = (path: string, value: object): OutputFile => ({
  path,
  content: jsonText(value),
});
