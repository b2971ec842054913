import type { OutputFile } from '../model/output.ts';

/** What a formatter's settings decide. YAML is indented with spaces whatever `useTabs` says. */
export interface CodeStyle {
  useTabs: boolean;
  /** Columns for each level, with tabs too. */
  indentWidth: number;
  lineWidth: number;
  lineEnd: string;
}

/** Prettier's defaults. */
export const DEFAULT_LAYOUT: CodeStyle = { useTabs: false, indentWidth: 2, lineWidth: 80, lineEnd: '\n' };

const LIST_OF_SCALARS = /^(.*\[)\r?\n((?:[ \t]*(?:"(?:[^"\\\n]|\\.)*"|[\w.+-]+),?\r?\n)+)[ \t]*(\],?)/gm;

export const indentUnit = ({ useTabs, indentWidth }: CodeStyle): string => (useTabs ? '\t' : ' '.repeat(indentWidth));

/** The indentation that a JSON text has, if any. */
export function indentationOf(json: string): Partial<CodeStyle> {
  const unit = /\n([ \t]+)"/.exec(json)?.[1];
  if (!unit) return {};
  return unit.includes('\t') ? { useTabs: true } : { useTabs: false, indentWidth: unit.length };
}

/** Indented JSON with each short list on one line, as Prettier and Biome lay it out. */
export const withShortListsJoined = (json: string, { indentWidth, lineWidth }: CodeStyle): string =>
  json.replace(LIST_OF_SCALARS, (whole, opening: string, items: string, closing: string) => {
    const line = opening + items.trim().replace(/\r?\n[ \t]*/g, ' ') + closing;
    return line.replaceAll('\t', ' '.repeat(indentWidth)).length <= lineWidth ? line : whole;
  });

export function jsonText(value: object, layout = DEFAULT_LAYOUT): string {
  const text = withShortListsJoined(JSON.stringify(value, null, indentUnit(layout)), layout);
  return `${text}\n`.replaceAll('\n', layout.lineEnd);
}

export const jsonFile = (path: string, json: object): OutputFile => ({ path, content: jsonText(json), json });
