// Two made-up hosts on the kit's defaults, with no doctor, importer or driver: one of each delivery.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { compile, compileOrRefuse } from '../../compiler/build/compile.ts';
import { emitDist } from '../../compiler/build/emit/dist.ts';
import { loadProject } from '../../compiler/build/load/project.ts';
import { diagnose } from '../../compiler/commands/doctor/diagnose.ts';
import { siteAt } from '../../compiler/commands/doctor/site.ts';
import { verify } from '../../compiler/commands/verify/verify.ts';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { optional, required, STRING, WHOLE } from '../../compiler/hosts/kit/config/fields.ts';
import { defineConfig } from '../../compiler/hosts/kit/config/format.ts';
import { defineHost, defineInProcessHost } from '../../compiler/hosts/kit/define.ts';
import { refused, replyIn } from '../../compiler/hosts/kit/reaction.ts';
import { defineSamples } from '../../compiler/hosts/kit/samples.ts';
import { applyChanges } from '../../compiler/install/apply.ts';
import { repoGoal, userGoals } from '../../compiler/install/goal.ts';
import { driftOf, planInstall } from '../../compiler/install/plan.ts';
import { SILENCE } from '../../compiler/model/outcome.ts';
import { removeScratch, writeFiles } from '../../compiler/support/scratch.ts';
import { buildForTests } from '../../compiler/testing/builds.ts';
import { fire } from '../../compiler/testing/fire.ts';
import { AS_SCRIPT } from '../../scripts/build/common.ts';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { codecFor, EVENTS } from './made-up/codec.ts';

const payloadFor = (line) => ({ session_id: 's', tool_name: 'run', tool_input: { line } });

const madeUp = (name, event) => ({
  name,
  title: name,
  commonInput: {},
  events: { [event]: EVENTS[event] },
  codec: codecFor(name, event),
  homeVariable: `${name.toUpperCase()}_HOME`,
  samples: async () => ({
    samples: defineSamples({
      sample: (_, { call }) => ({ event, payload: payloadFor(call.command) }),
      react: (_, { stdout }) => (replyIn(stdout).decision ? refused(replyIn(stdout).reason) : SILENCE),
    }),
  }),
});

const loader = defineInProcessHost({
  ...madeUp('loader', 'tool.before'),
  modulePath: (name) => `plugins/${name}.mjs`,
  moduleText: ({ runtime, fallbacks }) => `
    import { createRequire } from 'node:module';
    import { fileURLToPath } from 'node:url';
    const folder = fileURLToPath(new URL(${JSON.stringify(runtime)}, import.meta.url));
    export default async (event, payload, cwd, env) => {
      try {
        return await createRequire(import.meta.url)(folder + '/runtime.cjs').createHandler('loader', folder)(event, payload, { cwd, env });
      } catch {
        return ${JSON.stringify(fallbacks)}[event];
      }
    };`,
});

const starter = defineHost({
  ...madeUp('starter', 'toolBefore'),
  sharedConfig: 'settings.json',
  configFormat: defineConfig({
    product: 'starter',
    events: ['toolBefore'],
    matcher: optional(STRING, 'Tool names.'),
    handlers: { command: { command: required(STRING, 'A shell line.'), timeout: optional(WHOLE, 'Seconds.') } },
  }),
});

const GUARD = {
  'src/hooks/guard/hook.yaml':
    'name: guard\ndescription: A guard.\nonError: deny\nrules:\n  - { id: no, event: before-tool, when: { command: forbidden }, deny: Not here. }\n',
};

let runtime: string;

beforeAll(() => {
  const real = HOSTS.splice(0, HOSTS.length, loader, starter);
  const contents = `
    import { start } from './compiler/entries/main.ts';
    import { codecFor } from './test/native/made-up/codec.ts';
    start([{ codec: codecFor('loader', 'tool.before') }, { codec: codecFor('starter', 'toolBefore') }], module);`;
  runtime = buildSync({ ...AS_SCRIPT, stdin: { contents, resolveDir: '.' }, write: false }).outputFiles[0].text;
  return () => {
    HOSTS.splice(0, HOSTS.length, ...real);
    vi.unstubAllEnvs();
    removeScratch();
  };
});

async function compiled(files = {}) {
  const repo = new Repo({ ...GUARD, ...files });
  vi.stubEnv('HOME', repo.home);
  return { repo, ...(await compileOrRefuse(loadProject(repo.root))) };
}

const install = (goal, uninstall = false) => applyChanges(process.env.HOME, planInstall({ ...goal, uninstall }));

/** The package's own runtime knows only the real hosts. */
async function ask(repo, top, name, line) {
  repo.write({ [`${top}/hooks/${name}/runtime.cjs`]: runtime });
  const { default: call } = await import(pathToFileURL(repo.path(`${top}/plugins/${name}.mjs`)).href);
  return call('tool.before', payloadFor(line), repo.root, repo.env);
}

describe('a host that loads a module', () => {
  it('gets it from install, is guarded by it, and loses it on uninstall', async () => {
    const { repo, targets } = await compiled({ '.loader/plugins/mine.mjs': '' });
    await install(repoGoal(repo.root, targets));
    expect(driftOf([repoGoal(repo.root, targets)])).toEqual([]);
    expect(JSON.parse(await ask(repo, '.loader', 'hookc', 'forbidden'))).toMatchObject({ decision: 'block' });
    expect(await ask(repo, '.loader', 'hookc', 'ls')).toBe('');
    rmSync(repo.path('.loader/hooks/hookc/loader.policy'));
    expect(await ask(repo, '.loader', 'hookc', 'ls')).toMatch(/"block".*could not start/);
    await install(repoGoal(repo.root, targets), true);
    const left = ['plugins/mine.mjs', 'plugins/hookc.mjs', 'hooks'].map((path) => repo.has(`.loader/${path}`));
    expect(left).toEqual([true, false, false]);
  });

  it('gets it from install --user, and from a copy of dist/', async () => {
    const { repo, targets } = await compiled();
    await install(userGoals(targets)[0]);
    expect(await ask(repo, `${repo.home}/.loader`, 'hookc-user', 'forbidden')).toContain('Not here.');
    writeFiles(repo.path('dist'), emitDist(targets, 'market'));
    expect(await ask(repo, 'dist/loader/.loader', 'hookc', 'forbidden')).toContain('Not here.');
  });

  it("has a hook's tests played to it", async () => {
    const [hook] = loadProject(new Repo(GUARD).root).hooks;
    const [build] = (await buildForTests([hook]))(hook);
    const { reaction } = await fire(scratchFolder(), { build, input: { shell: 'forbidden' } }, 'launcher');
    expect(reaction.verdict).toBe('deny');
  });

  it('refuses a hooks.json, which it would never run', async () => {
    const { root } = new Repo({ ...GUARD, 'src/hooks/guard/loader/hooks.json': '{}' });
    expect((await compile(loadProject(root))).diagnostics).toMatchObject([{ code: 'unread-config' }]);
  });
});

it('a host with command hooks needs only its events, tools and config format', async () => {
  const { repo, targets } = await compiled();
  await install(repoGoal(repo.root, targets));
  repo.write({ '.starter/hooks/hookc/runtime.cjs': runtime });
  const [{ command }] = JSON.parse(repo.read('.starter/settings.json')).hooks.toolBefore[0].hooks;
  const options = { cwd: repo.root, env: repo.env, input: JSON.stringify(payloadFor('forbidden')), encoding: 'utf8' };
  expect(spawnSync('sh', ['-c', command], options).stdout).toContain('Not here.');
});

it('doctor and verify cope with hosts that have no part for them', async () => {
  const { repo, targets } = await compiled();
  await install(repoGoal(repo.root, targets));
  expect(await diagnose(siteAt(repo.root))).toMatchObject({ findings: [], hosts: [{ handlers: 1 }, { handlers: 1 }] });
  const results = await verify({ root: repo.root, hosts: HOSTS, targets }, () => {});
  expect(results.map(({ status }) => status)).toEqual(['skipped', 'skipped']);
  rmSync(repo.path('.loader/plugins/hookc.mjs'));
  expect((await diagnose(siteAt(repo.root))).findings).toMatchObject([{ code: 'stale-output' }]);
});
