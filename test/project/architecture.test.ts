import { readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { buildSync, transformSync } from 'esbuild';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { HOST_NAMES } from '../../compiler/hosts/index.ts';

const RUN_TIME = ['sdk', 'runtime'];
const SHARED = ['package.ts', 'output.ts', 'diagnostics', 'support', 'hosts', 'schema'];
const PIPELINE = ['load', 'check', 'plan', 'bundle', 'compile.ts', 'emit'];
const COMMANDS = ['install', 'import', 'log', 'testing', 'explain', 'verify', 'doctor'];
/** Each may import only those before it. */
const LAYERS = [...RUN_TIME, ...SHARED, ...PIPELINE, ...COMMANDS, 'cli'];

/** The lists in which a new host is registered. */
const REGISTRIES = ['hosts/index.ts', 'hosts/drivers.ts', 'sdk/native.ts'];

const FILES = fastGlob.sync('**/*.ts', { cwd: 'compiler' });
const sourceOf = (file) => readFileSync(`compiler/${file}`, 'utf8');
const isOfHost = (file) => HOST_NAMES.some((host) => file.startsWith(`hosts/${host}/`));

/** A host's part of a command, `hosts/<host>/<command>.ts` or `hosts/<host>/<command>/`, belongs to that command. */
function layerOf(file) {
  const [folder, , part] = file.split('/');
  const command = isOfHost(file) && posix.parse(part).name;
  return COMMANDS.includes(command) ? command : folder;
}

/** The compiler's own files that this one imports, if only for their types. */
const importsOf = (file) =>
  [...sourceOf(file).matchAll(/(?:\bfrom |\bimport[ (])'(\.[^']+\.ts)'/g)].map(([, path]) =>
    posix.join(posix.dirname(file), path),
  );

/** Without types and comments. */
const logicOf = (file) => transformSync(sourceOf(file), { loader: 'ts', minifyWhitespace: true }).code;

test('every folder has a place among the layers', () => {
  expect([...new Set(FILES.map(layerOf))].sort()).toEqual(LAYERS.toSorted());
});

test('imports point one way', () => {
  const rank = (file) => LAYERS.indexOf(layerOf(file));
  // The SDK's types for the hosts' own events come from their tables.
  const upward = FILES.filter((file) => file !== 'sdk/native.ts').flatMap((file) =>
    importsOf(file)
      .filter((imported) => FILES.includes(imported) && rank(imported) > rank(file))
      .map((imported) => `${file} -> ${imported}`),
  );
  expect(upward).toEqual([]);
});

test('what a hook loads reaches nothing from build time', () => {
  const entries = FILES.filter((file) => /^(?:sdk|runtime)\/|^hosts\/\w+\/(?:codec|protocol)\.ts$/.test(file));
  const options = { bundle: true, write: false, metafile: true, outdir: 'unused', packages: 'external', format: 'esm' };
  const { inputs } = buildSync({ ...options, entryPoints: entries, absWorkingDir: resolve('compiler') }).metafile;
  const reached = new Set(Object.values(inputs).flatMap(({ imports }) => imports.map(({ path }) => path)));
  const outside = [...reached].filter((name) => !/^(?:<runtime>|node:|(?:sdk|runtime|hosts)\/(?!config\/))/.test(name));
  expect(outside.sort()).toEqual(['cross-spawn', 'unbash']);
});

test("no host's name appears in logic outside the hosts' folders", () => {
  // Help and messages may give a host's title, which has only its first letter in capitals.
  const name = new RegExp(HOST_NAMES.flatMap((host) => [host, host.toUpperCase()]).join('|'));
  const named = FILES.filter((file) => !isOfHost(file) && !REGISTRIES.includes(file) && name.test(logicOf(file)));
  expect(named).toEqual([]);
});
