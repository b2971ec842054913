import { readdirSync, readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { buildSync, transformSync } from 'esbuild';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { HOST_NAMES, HOSTS } from '../../compiler/hosts/index.ts';

/** Each may import only those before it. */
const LAYERS = 'package.ts model support hosts sdk engine entries build install testing commands'.split(' ');
const REGISTRY = 'hosts/index.ts';

const FILES = fastGlob.sync('**/*.ts', { cwd: 'compiler' });
const sourceOf = (file) => readFileSync(`compiler/${file}`, 'utf8');
const layerOf = (file) => file.split('/')[0];
const isOfHost = (file) => HOST_NAMES.some((host) => file.startsWith(`hosts/${host}/`));

/** The compiler's own files that this one imports, if only for their types. */
const importsOf = (file) =>
  [...sourceOf(file).matchAll(/(?:\bfrom |\bimport[ (])'(\.[^']+\.ts)'/g)]
    .map(([, path]) => posix.join(posix.dirname(file), path))
    .filter((path) => FILES.includes(path));

const importsWhere = (isWrong) =>
  FILES.flatMap((file) => importsOf(file).flatMap((other) => (isWrong(file, other) ? `${file} -> ${other}` : [])));

/** Without types and comments. */
const LOGIC = new Map(
  FILES.map((file) => [file, transformSync(sourceOf(file), { loader: 'ts', minifyWhitespace: true }).code]),
);

const matchesIn = (files, pattern) =>
  files.flatMap((file) => (pattern.test(LOGIC.get(file)) ? `${file}: ${pattern.exec(LOGIC.get(file))[0]}` : []));

test('the compiler has at most ten folders, and each has a place among the layers', () => {
  const entries = readdirSync('compiler', { withFileTypes: true });
  expect(entries.filter((entry) => entry.isDirectory()).length).toBeLessThanOrEqual(10);
  expect(entries.map(({ name }) => name).sort()).toEqual(LAYERS.toSorted());
});

test('imports point one way', () => {
  const rank = (file) => LAYERS.indexOf(layerOf(file));
  expect(importsWhere((file, other) => rank(other) > rank(file))).toEqual([]);
});

test('every import names its file, so that it is typed and checked', () => {
  expect(matchesIn(FILES, /\bimport\(`/)).toEqual([]);
});

test("only the registry reaches into the hosts' folders, and each folder is in it", () => {
  expect(importsWhere((file, other) => isOfHost(other) && !isOfHost(file) && file !== REGISTRY)).toEqual([]);
  expect(readdirSync('compiler/hosts').sort()).toEqual([...HOST_NAMES, 'index.ts', 'kit'].sort());
});

test("a host's samples and reactions do not use its codec, so that each checks the other", () => {
  const reach = (file, seen = new Set()) => {
    for (const other of importsOf(file).filter((one) => isOfHost(one) && !seen.has(one))) reach(other, seen.add(other));
    return [...seen];
  };
  const reached = HOST_NAMES.flatMap((host) => reach(`hosts/${host}/samples.ts`));
  expect(reached.filter((file) => file.endsWith('/codec.ts'))).toEqual([]);
});

test('the engine takes the environment and the folders from its call', () => {
  const engine = FILES.filter((file) => layerOf(file) === 'engine');
  expect(matchesIn(engine, /\bprocess\.(?:env|cwd|chdir)\b|\bhomedir\b|node:process/)).toEqual([]);
});

test('the runtime and the SDK reach nothing from build time', () => {
  const entries = FILES.filter((file) =>
    /^(?:sdk\/index|entries\/main|hosts\/\w+\/(?:codec|protocol))\.ts$/.test(file),
  );
  const options = { bundle: true, write: false, metafile: true, outdir: 'unused', packages: 'external', format: 'cjs' };
  const { inputs } = buildSync({ ...options, entryPoints: entries, absWorkingDir: resolve('compiler') }).metafile;
  const isForBuilding = (file) =>
    LAYERS.indexOf(layerOf(file)) > LAYERS.indexOf('entries') ||
    /^hosts\/(?:.+\/)?(?:index|define|config|samples|reaction|doctor|import|importer|driver)\b/.test(file);
  expect(Object.keys(inputs).filter(isForBuilding)).toEqual([]);
  const external = Object.values(inputs).flatMap(({ imports }) => imports.filter((one) => one.external));
  const libraries = external.map(({ path }) => path).filter((path) => !/^(?:node:|<runtime>|\.)/.test(path));
  expect([...new Set(libraries)].sort()).toEqual(['cross-spawn', 'picomatch', 'unbash']);
});

test("no host's name appears in logic outside the hosts' folders and the registry", () => {
  // Help and messages may give a host's title, which has only its first letter in capitals.
  const name = new RegExp(HOST_NAMES.flatMap((host) => [host, host.toUpperCase()]).join('|'));
  const others = FILES.filter((file) => !isOfHost(file) && file !== REGISTRY);
  expect(matchesIn(others, name)).toEqual([]);
});

/** The names of the properties in a JSON Schema, at any depth. */
const keysInSchema = (schema) =>
  typeof schema === 'object' && schema !== null
    ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysInSchema)]
    : [];

const keysInShape = (shape) =>
  typeof shape === 'object' ? Object.entries(shape).flatMap(([key, inner]) => [key, ...keysInShape(inner)]) : [];

test("no host's event or format key appears in logic outside hosts/", () => {
  const words = HOSTS.flatMap(({ configFormat, commonInput, events }) => [
    ...keysInSchema(configFormat?.schema),
    ...Object.keys(events),
    ...keysInShape([commonInput, ...Object.values(events).map(({ input, reply }) => [input, reply])]),
  ]).map((word) => word.replace('?', ''));
  // A single word, such as `command`, is anyone's. So is a name that hookc's own events have too.
  const own = sourceOf('model/event.ts');
  const keys = [...new Set(words)].filter((word) => /[a-z](?:[A-Z]|_[a-z])/.test(word) && !own.includes(word));
  expect(keys).toEqual(expect.arrayContaining(['stop_hook_active', 'timeoutSec', 'disableAllHooks', 'TeammateIdle']));
  const outside = FILES.filter((file) => layerOf(file) !== 'hosts');
  expect(matchesIn(outside, new RegExp(String.raw`\b(?:${keys.join('|')})\b`))).toEqual([]);
});
