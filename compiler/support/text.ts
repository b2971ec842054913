export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Text as one word of a POSIX shell. */
export const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** As in "a, b and c". */
export const listed = (words: string[]): string =>
  words.length > 1 ? `${words.slice(0, -1).join(', ')} and ${words.at(-1)}` : words.join('');

/** As in "a, b and 3 more". */
export const firstFew = (words: string[], limit: number): string =>
  words.slice(0, limit).join(', ') + (words.length > limit ? ` and ${words.length - limit} more` : '');

export const clipped = (text: string, width: number): string =>
  text.length > width ? `${text.slice(0, width)}…` : text;

export const versionIn = (text: string): string | undefined => /\d+\.\d+\.\d+/.exec(text)?.[0];

/** Content in a form that compares equal whatever git has done to its line ends. Latin-1 keeps every byte. */
export const withLf = (content: string | Uint8Array | undefined): string =>
  Buffer.from(content ?? '')
    .toString('latin1')
    .replaceAll('\r\n', '\n');

export const isOlder = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) < 0;

export const markdownTable = (head: string[], rows: string[][]): string =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
