export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const listed = (words: string[]): string => words.join(', ').replace(/, (?=[^,]*$)/, ' and ');

export const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

export const withLf = (content: string | Uint8Array | undefined): string =>
  Buffer.from(content ?? '')
    .toString('latin1')
    .replaceAll('\r\n', '\n');
