// Valid YAML that most likely does not mean what its author typed.

import type { Problem } from '../../model/diagnostic.ts';
import type { JsonPath } from '../../model/values.ts';
import type { Outline } from './parse-yaml.ts';

interface Misread {
  path: JsonPath;
  problem: Problem;
}

/** Maps whose keys the author chooses. */
const OPEN_MAP = /\/(?:env|files|input|payload|match|default)\/|^\/(?:hooks|tests)\/[^/]+\/options\//;
/** The schema allows only names or numbers here, so whatever follows one is a comment. */
const NAME_KEY =
  /^\/(?:name|source|marketplace|hooks(?:\/[^/]+(?:\/rules\/[^/]+)?)?)$|\/(?:id|event|hosts|mode|onError|tool|type|expect|rule|protocol|timeout|rounds|options)(?:\/\d+)?$/;
const OPTION_ITEM = /\/options\/[^/]+(?:\/default)?\/\d+$/;

/** Text that cannot end here: an open quote or bracket, an operator, or a word that needs another after it. */
const UNFINISHED =
  /^[^"]*"[^"]*$|^[^']*(?:^|[\s=(])'[^']*$|(?<!\\)(?:\([^)]*|\[[^\]]*)$|[|=,\\]$|\s(?:an?|the|in|to|with|of|or|and|use|see)$/;

const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const quoteIt = (text: string): string => `put it in single quotes: ${quoted(text)}`;

type Finding = [message: string, fix: string];

function inScalar(text: string, [start, end]: [number, number], path: string): Finding | undefined {
  const typed = text.slice(start, end);
  if (/^"(?:.*\s)?[A-Z]:\\[a-z]/.test(typed))
    return ['in double quotes, each \\ of this path starts an escape', quoteIt(typed.slice(1, -1))];
  if (/^["'|>]/.test(typed)) return undefined;
  const [rest = ''] = text.slice(end).split('\n', 1);
  const isValue = /^(?:true|false|[\d.]+)$/.test(typed) || (typed === '' && !/\/options\//.test(path));
  if (!isValue && /^\s*#/.test(rest) && (/^\s*#(?:\S| \d+\b[.,]?$)/.test(rest) || UNFINISHED.test(typed))) {
    const fix = `${quoteIt((typed + rest).trim())}; or, if that is a comment, quote only ${quoted(typed)}`;
    return [`# starts a comment, so this is only "${typed}"`, fix];
  }
  const before = text.slice(text.lastIndexOf('\n', start) + 1, start);
  const [prefix, anchor] = /(?<=[\s[,])(?:!|&(\S+)) +$/.exec(before) ?? [];
  if (prefix && !(anchor && text.includes(`*${anchor}`)))
    return [`YAML drops the leading ${prefix.trim()}`, quoteIt(prefix + typed)];
  if (/\/\d+$/.test(path) && /\n\s*- /.test(typed))
    return ['these lines are read as one item', 'line up the dashes of the list'];
  if (OPTION_ITEM.test(path) && /^(?:0\d+|\d+\.\d*0|0x[\da-f]+|\d+e\d+)$/i.test(typed))
    return [`YAML reads ${typed} as the number ${Number(typed)}`, quoteIt(typed)];
  return undefined;
}

/** In `{ }` or `[ ]`, a comma ends unquoted text. `next` is the entry after `item`. */
function atComma(text: string, whole: string, item: Outline, next: Outline | undefined): Finding | undefined {
  const following = next?.key ?? next?.span;
  if (!item.span || !item.typed || /["']/.test(text[item.span[0]] ?? '')) return undefined;
  if (whole.startsWith('[') && text.slice(...item.span).includes('\n'))
    return ['these lines are read as one item', 'put a comma after each item'];
  if (!following) return undefined;
  const isKeyAlone = next?.key && !next.span;
  // `[--select=E,F, x]`: the other commas of the list have a space after them.
  const isTight = !next?.key && next?.typed && /^,[^"']$/.test(text.slice(item.span[1], following[0] + 1));
  if (!isKeyAlone && !(isTight && /,\s/.test(whole))) return undefined;
  return [`the comma ends this text, so it is only "${item.typed}"`, quoteIt(text.slice(item.span[0], following[1]))];
}

export function misreadsIn(text: string, { span, inner = {} }: Outline, parent: JsonPath = []): Misread[] {
  const whole = span ? text.slice(...span) : '';
  const entries = Object.entries(inner);
  return entries.flatMap(([step, item], index): Misread[] => {
    const path = [...parent, step];
    const name = `/${path.join('/')}`;
    const found = (finding: Finding | undefined): Misread[] =>
      finding
        ? [{ path, problem: { severity: 'warning', code: 'yaml-misread', message: finding[0], fix: finding[1] } }]
        : [];
    if (!item.span) return [];
    const typed = item.inner ? text.slice(...item.span) : '';
    if (/^\[\^?(?:a-[fz]|A-[FZ]|0-9)+\]$/.test(typed)) return found([`YAML reads ${typed} as a list`, quoteIt(typed)]);
    if (item.inner) return misreadsIn(text, item, path);
    if (NAME_KEY.test(name) && !OPEN_MAP.test(name)) return [];
    const cut = /^[[{]/.test(whole) ? atComma(text, whole, item, entries[index + 1]?.[1]) : undefined;
    return found(cut ?? inScalar(text, item.span, name));
  });
}
