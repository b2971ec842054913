import { isUtf8 } from 'node:buffer';
import type { Change } from './change.ts';

/** Bundles and plans are single long lines that nobody reads. */
const MAX_SHOWN_LINE = 2000;

/** A unified diff of one change, under the name to show for its file. */
export async function diffOf(change: Change, name: string): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const sides = [change.before, change.after].map((content) => Buffer.from(content ?? ''));
  const [before = '', after = ''] = sides.map(String);
  const isReadable =
    sides.every(isUtf8) && `${before}\n${after}`.split('\n').every((line) => line.length <= MAX_SHOWN_LINE);
  const from = change.before === undefined ? '/dev/null' : name;
  const to = change.after === undefined ? '/dev/null' : name;
  if (change.kind === 'generated' && !isReadable) return `--- ${from}\n+++ ${to}\n(generated; not shown)\n`;
  return createTwoFilesPatch(from, to, before, after, undefined, undefined, { headerOptions: FILE_HEADERS_ONLY });
}
