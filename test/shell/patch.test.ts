import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchFiles } from '../../compiler/support/patch.ts';

const PATCH = `*** Begin Patch
*** Add File: new file.txt
+one
+*** Delete File: only text
  *** Update File: /etc/a \t
*** Move to: ../b
@@
 kept
-old
+new
*** Delete File: c
*** End Patch`;

test.each(['\n', '\r\n'])('lists every file of a patch with %j line ends', (end) => {
  expect(patchFiles(PATCH.replaceAll('\n', end), '/repo/src')).toEqual([
    { access: 'write', path: '/repo/src/new file.txt', content: 'one\n*** Delete File: only text\n', whole: true },
    { access: 'write', path: '/etc/a', removed: true },
    { access: 'write', path: '/repo/b', content: 'new\n' },
    { access: 'write', path: '/repo/src/c', removed: true },
  ]);
});

test('no text before a header hides its file', () => {
  const piece = fc.oneof(fc.constantFrom(...PATCH.split(/(?<=[:\n])/), '\r', '\n'), fc.string({ unit: 'binary' }));
  const property = fc.property(fc.array(piece), (pieces) => {
    const files = patchFiles(`${pieces.join('')}\n*** Add File: last\n+text`, '/repo');
    expect(files.at(-1)).toEqual({ access: 'write', path: '/repo/last', content: 'text\n', whole: true });
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});
