import { expect, test } from 'vitest';
import { addsNothingTo, summarise } from '../../src/hooks/require-passing-tests/failures.ts';

const failure = (stdout: string, code = 1) => summarise({ code, stdout, stderr: '', output: stdout }, ['/repo']);

/** For each runner: an old failure, the same after honest edits, and lines that report a further one. */
const RUNNERS = [
  [
    'TAP',
    "not ok 1 - old\n  duration_ms: 1.5\n  error: 'at /repo/a.js:3:9'\n# pass 1\n# fail 1",
    "ok 1 - handles FAILED jobs\nnot ok 2 - old\n  duration_ms: 22.25\n  error: 'at /repo/a.js:7:9'\n# pass 2\n# fail 1",
    'not ok 3 - new',
  ],
  [
    'Jest',
    'FAIL a.test.js\n  ● A › old\n\n    boom\n  > 2 | expect(a)\nTests: 1 failed, 1 total',
    'PASS b.test.js\n  ● Console\n    hello\nFAIL a.test.js (5.1 s)\n  ● A › old\n\n    boom\n  > 9 | expect(a)\nTests: 1 failed, 1 passed, 2 total',
    '  ● A › new',
  ],
  [
    'Vitest under Turborepo',
    'web:test:  × old 4ms\nweb:test: AssertionError: 1 == 2\nweb:test: Start at 10:00:01',
    'web:test: stdout | b.ts > throws Error: x\nweb:test:  × old 71ms\nweb:test: AssertionError: 1 == 2\nweb:test: Start at 11:12:13',
    'web:test: Errors 1 error',
  ],
  [
    'Mocha',
    '  1) old\n  0 passing (2ms)\n  1 failing',
    '  error handling\n    ✔ new\n  1) old\n  1 passing (9ms)\n  1 failing',
    '  2) new',
  ],
  [
    'pytest',
    'a.py F [100%]\nE  assert <object at 0x7f01> == 1\nFAILED a.py::old\n=== 1 failed in 0.02s ===',
    'a.py .F [100%]\nE  assert <object at 0x7fe9> == 1\nFAILED a.py::old\n== 1 failed, 1 passed in 1.20s ==',
    'ERROR b.py',
  ],
  [
    'Go',
    '--- FAIL: TestOld (0.00s)\n    a_test.go:3: no\nFAIL\tx\t0.002s',
    'ok  \tx/b\t(cached)\n--- FAIL: TestOld (0.01s)\n    a_test.go:8: no\nFAIL\tx\t0.014s',
    'FAIL\tx/b [build failed]',
  ],
  [
    'Cargo',
    '   Compiling x\ntest old ... FAILED\ntest result: FAILED. 0 passed; 1 failed',
    'test new ... ok\ntest old ... FAILED\ntest result: FAILED. 1 passed; 1 failed',
    'test other ... FAILED',
  ],
  [
    'Vitest, with one of two fixed',
    '⎯⎯ Failed Tests 2 ⎯⎯\n FAIL a\n FAIL b',
    '⎯⎯ Failed Tests 1 ⎯⎯\n FAIL b',
    ' FAIL c',
  ],
  ['an unknown runner', 'case 1 is off\ncase 2 is off', 'case 2 is off', 'case 3 is off'],
];

test.each(RUNNERS)('%s', (_, old, edited, further) => {
  expect(addsNothingTo(failure(old), failure(edited))).toBe(true);
  expect(addsNothingTo(failure(old), failure(`${edited}\n${further}`))).toBe(false);
});

test.each([
  ['for another reason', '● old\n  not a git repository', '● old\n  got 3', 1],
  ['twice under one name', 'not ok 1 - works', 'not ok 1 - works\nnot ok 2 - works', 1],
  ['before the tests start', 'FAIL a.test.js', 'a.js is not formatted', 1],
  ['with another exit code', '', '', 2],
])('failing %s is new', (_, old, now, code) => {
  expect(addsNothingTo(failure(old), failure(now, code))).toBe(false);
});
