import { compileFunction } from 'node:vm';
import type { OutputFile } from '../../model/output.ts';
import { jsonFile } from '../../support/json-layout.ts';
import { attempt } from '../../support/probe.ts';
import { NATIVE_CONFIG, NODE_SCRIPT } from '../analyse/native.ts';
import { type AnalysedTarget, filesNamedBy } from '../analyse/targets.ts';
import { copyOf } from '../load/files.ts';

/** Files that only the hook's author needs, which are not shipped. */
export const FOR_THE_AUTHOR =
  /^(?:hook\.ya?ml|README\.md|[jt]sconfig\.json|package-lock\.json|\.git\w+)$|\.[cm]?ts$|\.(?:test|spec)\.\w+$|^(?:__tests__|tests?)\//;

/** Node reads such a file as CommonJS or as an ES module, by the nearest package.json. */
export const needsModuleType = ({ path, content }: OutputFile): boolean =>
  path.endsWith('.js') || (!/\.\w+$/.test(path) && /^#!.*\bnode\b/.test(String(content)));

/** Node's own test: the code does not compile as CommonJS. None of it runs. */
export const hasModuleSyntax = ({ content }: OutputFile): boolean => !attempt(() => compileFunction(String(content)));

/** Keeps a package.json above the destination from deciding how Node reads these files. With both kinds, Node detects each. */
function packageFor(scripts: OutputFile[]): OutputFile {
  const types = new Set(scripts.map((file) => (hasModuleSyntax(file) ? 'module' : 'commonjs')));
  return jsonFile('package.json', types.size === 1 ? { type: [...types][0] } : {});
}

/** The hook's files that are shipped as they are. Of those in `bundled`, only the ones that a rule's command needs. */
export function copiedFiles(
  { rules, native, files }: AnalysedTarget,
  bundled: string[],
): [path: string, source: string][] {
  const named = [...rules.flatMap(filesNamedBy), ...[...native.named].filter((path) => !NODE_SCRIPT.test(path))];
  const lines = rules.flatMap(({ rule: { action } }) => (action.kind === 'protocol' ? action.argv : []));
  const isNamed = (path: string): boolean =>
    named.some(
      (one) => one === path || (FOR_THE_AUTHOR.test(`${one}/`) && path.startsWith(one.replace(/\/?$/, '/'))),
    ) || lines.some((line) => line.includes('PLUGIN_ROOT') && line.includes(`/${path}`));
  return [...files].filter(
    ([path]) => isNamed(path) || !(FOR_THE_AUTHOR.test(path) || [NATIVE_CONFIG, ...bundled].includes(path)),
  );
}

/** A package.json is shipped only to say how Node reads the scripts beside it. */
export function copiesOf(files: [path: string, source: string][]): OutputFile[] {
  const copies = files.map(([path, source]) => copyOf(path, source));
  const scripts = copies.filter(needsModuleType);
  const others = copies.filter(({ path }) => path !== 'package.json');
  if (scripts.length === 0) return others;
  return others.length < copies.length ? copies : [...copies, packageFor(scripts)];
}
