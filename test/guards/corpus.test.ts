import { describe, expect, test } from 'vitest';
import { HOST_EVENTS } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';
import { casesIn, guardedRepo, judge, payloadFor } from './support.ts';

/** A place that is on no machine's disk, while the hooks are installed somewhere else. */
const ABSENT_PLACE = { root: '/hookc-absent/repo', home: '/hookc-absent-homes/user' };

/** As in a session, the first calls each start Node, and a resident serves the rest. */
const WITH_RESIDENT = { env: { HOOKC_RESIDENT: undefined } };

/** Codex cannot ask. */
const expectedOn = (host, one) => (one.expect === 'ask' && host === 'codex' ? 'deny' : one.expect);

async function misjudged(repo, host, cases, place = repo) {
  const wrong = [];
  // Codex does not name its shell, and off Windows a command with no sign of PowerShell is taken for bash.
  for (const one of cases.filter(({ looksLikeBash }) => !(looksLikeBash && host === 'codex'))) {
    const { decision, notice } = await judge(repo, host, payloadFor(place, host, one), place.home);
    if (decision !== expectedOn(host, one) || (decision === 'pass' && notice))
      wrong.push(`${one.expect}: ${one.command ?? one.path} ${notice}`);
  }
  return wrong;
}

describe.each([
  ['block-dangerous-commands', ['commands', 'blind-commands', 'more-commands']],
  ['protect-secrets', ['secret-files', 'blind-secret-files', 'more-secret-files']],
  ['protect-files', ['blind-protected-files']],
])('%s', (hook, files) => {
  const repo = guardedRepo(hook);
  const cases = files.flatMap(casesIn);

  test.each(HOST_NAMES)('decides every case as labelled on %s', async (host) => {
    expect(await misjudged(repo, host, cases)).toEqual([]);
  });

  test('decides the same for a working directory that is not on this disk', async () => {
    const needNoFiles = casesIn(files[0]).filter(({ command }) => !command?.endsWith('/*'));
    expect(await misjudged(repo, 'claude', needNoFiles, ABSENT_PLACE)).toEqual([]);
  });

  test.each(HOST_NAMES)('decides a sample the same through the launcher of %s', (host) => {
    for (const one of cases.filter((_, index) => index % 60 === HOST_NAMES.indexOf(host))) {
      const { decision } = repo.fire(
        host,
        HOST_EVENTS['before-tool'][host],
        payloadFor(repo, host, one),
        WITH_RESIDENT,
      );
      expect({ ...one, decision }).toEqual({ ...one, decision: expectedOn(host, one) });
    }
  });
});

const allGuards = guardedRepo(['block-dangerous-commands', 'protect-secrets', 'protect-files'], {
  'yarn.lock': '',
  '.env': '',
});

test('the three guards together pass what the corpus passes', async () => {
  const stopped = [];
  for (const one of [...casesIn('commands'), ...casesIn('secret-files')].filter((one) => one.expect === 'pass')) {
    const { decision } = await judge(allGuards, 'claude', payloadFor(allGuards, 'claude', one));
    if (decision !== 'pass') stopped.push(one);
  }
  expect(stopped).toEqual([]);
});
