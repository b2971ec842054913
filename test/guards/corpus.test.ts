import { describe, expect, test } from 'vitest';
import { HOST_EVENTS } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';
import { casesIn, guardedRepo, judge, payloadFor } from './support.ts';

describe.each([
  ['block-dangerous-commands', 'commands'],
  ['protect-secrets', 'secret-files'],
])('%s', (hook, corpus) => {
  const repo = guardedRepo(hook);
  const cases = [...casesIn(corpus), ...casesIn(`more-${corpus}`)];

  test.each(HOST_NAMES)('decides every case as labelled on %s', async (host) => {
    const wrong = [];
    // Codex does not name its shell, and off Windows a command with no sign of PowerShell is taken for bash.
    for (const one of cases.filter(({ looksLikeBash }) => !(looksLikeBash && host === 'codex'))) {
      const { decision, notice } = await judge(repo, host, payloadFor(repo, host, one));
      if (decision !== one.expect || (decision === 'pass' && notice))
        wrong.push(`${one.expect}: ${one.command ?? one.path} ${notice}`);
    }
    expect(wrong).toEqual([]);
  });

  test.each(HOST_NAMES)('decides a sample the same through the launcher of %s', (host) => {
    for (const one of cases.filter((_, index) => index % 40 === HOST_NAMES.indexOf(host))) {
      const { decision } = repo.fire(host, HOST_EVENTS['before-tool'][host], payloadFor(repo, host, one));
      expect({ ...one, expect: decision }).toEqual(one);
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
