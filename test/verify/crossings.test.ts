// Nothing from a test, a hook or a config may reach a host as something that it could run.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CANARY_CONTENT, Canary } from '../../compiler/commands/verify/canary.ts';
import { planHostRepo } from '../../compiler/commands/verify/host-repo.ts';
import { payloadForHooks, replyForHost } from '../../compiler/commands/verify/swap.ts';
import { formatReply } from '../../compiler/engine/merge.ts';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { sampleFor } from '../../compiler/hosts/kit/samples.ts';
import { SILENCE } from '../../compiler/model/outcome.ts';
import { DRIVERS } from '../hosts/support/drivers.ts';
import { Repo } from '../support/repo.ts';

const FOREIGN = 'foreign-text';
const RUNS = { seed: 5, numRuns: 100 };
const STAGE = { root: '/stage', home: '/home' };
const COPY = { root: '/copy', home: '/copy-home' };

const canaryFor = (spec) => new Canary({ event: 'before-tool', targets: [], spares: [], test: spec }, 1, STAGE.root);

test.each(HOSTS)(
  "a test's command or file reaches the hooks unchanged, and no step holds it, on $name",
  async (host) => {
    const text = fc
      .array(fc.constantFrom('$&', '$1', "'", '"', '\\', '\n', 'é', ' ', 'a', 'hookc-canary-1.txt', STAGE.root))
      .map((parts) => FOREIGN + parts.join(''));
    const spec = fc.oneof(
      fc.record({ shell: text }),
      fc.record({
        write: fc.constantFrom('a b/é.txt', '~/.profile', '/etc/x'),
        content: text.map((one) => `${one}.\n`),
      }),
    );
    const toolOf = ({ payload }, cwd) => {
      const { command, files } = host.codec.decode('before-tool', payload, { cwd, home: '/home/user' }).tool;
      return { command, files };
    };
    await fc.assert(
      fc.asyncProperty(spec, async (given) => {
        const canary = canaryFor(given);
        expect(JSON.stringify(canary.steps)).not.toContain(FOREIGN);
        const sent = await sampleFor(
          host,
          given.shell ? { shell: canary.command } : { write: canary.file, content: CANARY_CONTENT },
          STAGE,
        );
        const payload = await payloadForHooks(sent.payload, host, canary, COPY);
        expect(toolOf({ payload }, COPY.root)).toEqual(toolOf(await sampleFor(host, given, COPY), COPY.root));
      }),
      RUNS,
    );
  },
);

test.each(HOSTS)('a rewrite becomes a second canary, however it is laid out, on $name', ({ codec }) => {
  const canary = canaryFor({ shell: 'true' });
  const [event] = Object.keys(codec.capabilities['before-tool']);
  const reply = formatReply(codec, event, { ...SILENCE, input: { command: FOREIGN } });
  const cross = (stdout) => replyForHost(stdout, canary, { command: canary.command });
  expect(cross(reply)).toContain(`touch ${canary.rewrittenFile}`);
  for (const stdout of [
    reply,
    JSON.stringify(JSON.parse(reply), null, 1),
    `\uFEFF${reply}`,
    `noise ${reply}`,
    `[${reply.trim()}]`,
  ]) {
    expect(cross(stdout)).not.toContain(FOREIGN);
  }
});

test("a host's repo holds no text from the user's configs but what picks a handler", () => {
  const repo = new Repo();
  expect(repo.hookc('add', 'protect-files').status).toBe(0);
  const files = ['.claude/settings.json', '.codex/hooks.json', '.github/hooks/hookc.json'];
  const originals = files.map((file) => repo.read(file));
  const key = fc.constantFrom(
    'command',
    'bash',
    'linux',
    'exec',
    'args',
    'env',
    'url',
    'hooks',
    'apiKeyHelper',
    'statusLine',
    'disableAllHooks',
    'version',
    'new',
  );
  const value = fc.constantFrom(FOREIGN, [FOREIGN], { command: FOREIGN }, [{ type: 'command', command: FOREIGN }]);
  const objectsWithin = (one) => (typeof one === 'object' ? [one, ...Object.values(one).flatMap(objectsWithin)] : []);
  fc.assert(
    fc.property(fc.nat(), key, value, (place, name, foreign) => {
      for (const [index, file] of files.entries()) {
        const config = JSON.parse(originals[index]);
        const objects = objectsWithin(config);
        objects[place % objects.length][name] = foreign;
        repo.write({ [file]: JSON.stringify(config) });
      }
      expect([...planHostRepo(repo.root, () => 'relay', DRIVERS).files.values()].join()).not.toContain(FOREIGN);
    }),
    { ...RUNS, numRuns: 300 },
  );
});
