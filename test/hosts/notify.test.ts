import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Repo } from '../support/repo.ts';
import { DRIVERS } from './support/drivers.ts';
import { hookc, hostTrusting } from './support/sandbox.ts';

const AGAIN = {
  name: 'again',
  description: 'Refuses one stop.',
  rules: [{ id: 'once', event: 'stop', deny: 'Go on.' }],
};

test.each(DRIVERS)('notify reports only the real finish on $host, although the host exits at once', async (driver) => {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push(await json(request));
    response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const repo = new Repo({
    'hookc.yaml': JSON.stringify({ source: 'own', hooks: { notify: { options: { channels: ['webhook'] } } } }),
    'own/again/hook.yaml': JSON.stringify(AGAIN),
  });
  const host = hostTrusting(driver, hookc(repo, 'install').root);

  const played = await host.play({
    cwd: repo.root,
    steps: [{ say: 'Finished.' }, { shell: 'touch more' }, { say: 'Really finished.' }],
    env: { HOOKC_NOTIFY_URL: `http://127.0.0.1:${server.address().port}` },
  });

  expect(repo.has('more'), played.output).toBe(true);
  await vi.waitFor(() => expect(received).not.toEqual([]), 20_000);
  expect(received.map(({ message }) => message)).toEqual([`${driver.host} has finished`]);
});
