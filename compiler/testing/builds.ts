import type { Target } from '../build/bundle/targets.ts';
import { compileOrRefuse } from '../build/compile.ts';
import { installedInRepo } from '../build/emit/destination.ts';
import { type Emitted, emitHostFiles } from '../build/emit/host-files.ts';
import { configure, type Hook, loadHook } from '../build/load/hook.ts';
import type { Host } from '../hosts/kit/host.ts';
import type { TestSpec } from '../model/test-spec.ts';
import { asList, type JsonObject } from '../model/values.ts';
import type { Stage } from './stage.ts';

/** The hook without a repo's settings, which its tests know nothing of, but still only for that repo's hosts. */
export const asWritten = ({ folder, hosts }: Hook): Hook => ({ ...loadHook(folder), hosts });

/** One hook, compiled for one host. */
export interface Build extends Emitted {
  host: Host;
  target: Target;
  /** Stages in which nothing has been put or started, so they are as good as new. */
  spareStages: Stage[];
}

/** The hook's builds, one for each host, with these options. */
export type Builds = (hook: Hook, options?: JsonObject) => Build[];

const keyOf = (options: JsonObject = {}): string => JSON.stringify(options);

/** The hook with its defaults, and with each set of options that one of its tests gives. */
function variantsOf(hook: Hook): Map<string, Hook> {
  const variants = new Map([[keyOf(), hook]]);
  asList<TestSpec>(hook.spec.tests).forEach(({ options }, index) => {
    if (variants.has(keyOf(options))) return;
    const variant = configure(hook, { options }, (path, problem) => hook.file.at(['tests', index, ...path], problem));
    // The tests are checked once, with the defaults.
    variants.set(keyOf(options), { ...variant, spec: { ...hook.spec, tests: [] } });
  });
  return variants;
}

/** Compiles each hook alone, as `install` would, so that no other hook can answer for it. */
export async function buildForTests(hooks: Hook[]): Promise<Builds> {
  const variants = new Map(hooks.map((hook) => [hook, variantsOf(hook)]));
  const all = [...variants.values()].flatMap((byOptions) => [...byOptions.values()]);
  const { targets } = await compileOrRefuse({ hooks: all, diagnostics: [] });
  const builds = new Map<Hook | undefined, Build[]>(all.map((hook) => [hook, []]));
  for (const target of targets) {
    const { hook, host } = target;
    builds.get(hook)?.push({ host, target, spareStages: [], ...emitHostFiles(host, [target], installedInRepo(host)) });
  }
  return (hook, options) => builds.get(variants.get(hook)?.get(keyOf(options))) ?? [];
}
