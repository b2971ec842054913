import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import type { CommandResult } from 'hookc';

/** A failed run, reduced to what stays the same from one run to the next. Lines are hashed, as they can hold secrets. */
export interface Failure {
  code: number | null;
  /** The runner names its failing tests in a known way, so lines that show no trouble can be left out. */
  namesTests: boolean;
  /** The sum of the numbers in summaries such as `2 failed`. */
  total: number;
  lines: string[];
  troubleLines: string[];
}

const FAILED_TEST =
  /^(?:not ok\b|(?:--- )?FAIL(?:ED)?\b|ERROR:? \S|\(fail\)|Failed \S|[✖✗×✘●] |\d+\) \S|rspec \.\/|\[ERROR\] +\S+[.:]\S)|\bFAILED\b/;
/** Jest and Go give the reason on the line after the test's name, in any words. */
const PRECEDES_REASON = /^(?:● |--- FAIL)/;
/** Cargo's and unittest's summaries look like the name of a failed test. */
const SUMMARY = /^test result:|^FAILED \(/;
const FAILURE_COUNT =
  /(\d+) (?:(?:sub)?tests? )?(?:failed|failing|failures?|errors?)\b|\b(?:fail|failed(?: tests| suites)?|failures|errors)[:= ]+(\d+)\b/gi;
/** Narrow enough to pass over a heading such as "error handling". */
const TROUBLE =
  /\w(?:Error|Exception)\b|\b(?:[Ee]rror(?::|\[| TS)|ERROR|[Ff]ailed\b|panic|fatal|Expected|Received|[Tt]imed out)|^(?:E |[-+] |→ |assert|expected|actual|left:|right:)/;
/** Any honest edit can add or move these lines. */
const IGNORED = [
  // Passed and skipped tests, and the headings of what tests log.
  /^(?:ok\b|(?:--- )?(?:PASS|SKIP)|\(pass\)|[✓✔√○↓▶] |=== [A-Z]+ +Test|# Subtest|● Console$|std(?:out|err) \| )/,
  /\.\.\. ok$|::.* PASSED\b/,
  // Stack frames and quoted source.
  /^(?:at |❯ |>? ?\d+ ?[|│])/,
];
/** Progress and counts of tests. */
const PROGRESS =
  /\[ *\d+%\]$|^[.FEs]+$|^1\.\.\d|\b\d+ (?:passed|passing|total)\b|^\w+ \d+ (?:test|item)s?\b|^[#ℹ] \w+ [\d.]+$/;
/** What a workspace runner puts before each line of a package's output. */
const PREFIX = /^(?:\S+[: ]test(?::[\w-]+)?:|\[[@\w/.-]+\]:) +/;

const VARYING = [
  /\d{4}-\d\d-\d\d[T ]?[\d:_.]*Z?|\b\d\d?:\d\d:\d\d(?:\.\d+)?/g,
  /\(?\b\d+(?:\.\d+)? ?(?:[mµn]?s|m|secs?|seconds?|milliseconds?)\b\)?|(?<=duration\w*:? )[\d.]+/g,
  /\b0x[\da-f]+|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  // Line and column numbers, and ports.
  /(?<=\.\w+|localhost|Makefile)(?::\d+)+|(?<=\.\w+)\(\d+,\d+\)|(?<=\bline )\d+/g,
  /(?<=\b(?:seed|pid|goroutine|node)[:= ]+)\d+|(?<=thread '.*' )\(\d+\)/gi,
  // The position of a test in the run.
  /(?<=^not ok )\d+|^\d+(?=\) )|\[\d+\/\d+\]/g,
  /([-=_⎯─])\1{2,}|⎯/g,
];

const hashOf = (line: string): string => createHash('sha256').update(line).digest('base64url').slice(0, 10);

function steady(line: string): string {
  const words = line.split(/\s+/).map((word) => (word.includes(tmpdir()) ? '' : word));
  const rest = VARYING.reduce((text, pattern) => text.replace(pattern, ''), words.join(' '));
  return rest.replace(/\s+/g, ' ').trim();
}

/** `roots` are the spellings of the checkout's root that can show in paths. */
export function summarise({ code, stdout, stderr }: CommandResult, roots: string[]): Failure {
  const failure: Failure = { code, namesTests: false, total: 0, lines: [], troubleLines: [] };
  const plain = stripVTControlCharacters(`${stdout}\n${stderr}`);
  const text = roots.reduce((rest, root) => rest.replaceAll(root, '.'), plain);
  let isReason = false;
  for (const whole of text.split(/[\r\n]+/)) {
    const line = whole.slice(0, 1000).replace(PREFIX, '').trim();
    if (!line || IGNORED.some((pattern) => pattern.test(line))) continue;
    const counts = [...line.matchAll(FAILURE_COUNT)].map(([, before, after]) => Number(before ?? after));
    const isFailedTest = FAILED_TEST.test(line) && !SUMMARY.test(line);
    if (!isFailedTest && !isReason && (counts.length > 0 || PROGRESS.test(line))) {
      failure.total += counts.reduce((sum, count) => sum + count, 0);
      continue;
    }
    const hash = hashOf(steady(line));
    failure.lines.push(hash);
    if (isFailedTest || isReason || TROUBLE.test(line)) failure.troubleLines.push(hash);
    failure.namesTests ||= isFailedTest;
    isReason = PRECEDES_REASON.test(line);
  }
  return failure;
}

/** Whether `now` shows nothing that `before` did not, in any order. In doubt, a failure is new. */
export function addsNothingTo(before: Failure, now: Failure): boolean {
  const key = before.namesTests && now.namesTests ? 'troubleLines' : 'lines';
  // Mocha's exit code is its number of failures.
  const isSameEnd = now.code === before.code || (key === 'troubleLines' && now.code === now.total);
  if (!isSameEnd || now.total > before.total) return false;
  const left = new Map<string, number>();
  for (const line of before[key]) left.set(line, (left.get(line) ?? 0) + 1);
  for (const line of now[key]) left.set(line, (left.get(line) ?? 0) - 1);
  return [...left.values()].every((count) => count >= 0);
}
