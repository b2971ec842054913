import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { BuildFailure, BuildOptions, Message } from 'esbuild';
import { type Diagnostic, diagnosticAt, offsetOfLine } from '../../model/diagnostic.ts';
import { inPackage } from '../../package.ts';
import { sourceOf } from '../load/source.ts';
import { noticesFor } from './licences.ts';

export interface Bundle {
  code: string;
  extension: '.cjs' | '.mjs';
  /** The licences of the packages in it. */
  notices: string;
  /** The real paths of the files in it. */
  inputs: string[];
}

export interface Bundled {
  /** By the real path of the source. */
  bundles: Map<string, Bundle>;
  diagnostics: Diagnostic[];
}

/** Installed files are committed, where a repo's own checks would otherwise fail on them. */
export const NOT_FOR_LINTERS =
  '/* eslint-disable */\n// biome-ignore-all lint: generated\n// biome-ignore-all format: generated\n';

const SDK = inPackage('lib', 'sdk.js');

/** Nothing here depends on the folder that the build runs in, or on a tsconfig.json above it. */
const COMMON: BuildOptions = {
  bundle: true,
  write: false,
  metafile: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  legalComments: 'eof',
  logLevel: 'silent',
  tsconfigRaw: '{}',
  absWorkingDir: inPackage(),
  outdir: 'bundles',
  alias: { hookc: SDK },
};

const AS_COMMON_JS: BuildOptions = {
  format: 'cjs',
  define: { 'import.meta.dirname': '__dirname', 'import.meta.filename': '__filename', 'import.meta.url': '__hookcUrl' },
};
const URL_SHIM = 'var __hookcUrl=require("node:url").pathToFileURL(__filename).href;';

const AS_MODULE: BuildOptions = {
  format: 'esm',
  banner: {
    js: 'import{createRequire as __hookcRequire}from"node:module";const require=__hookcRequire(import.meta.url);',
  },
};

const fileOf = ({ location }: Message): string => resolve(inPackage(), location?.file ?? '');

function diagnosticFor(message: Message, fallback: string): Diagnostic {
  const { location, text, notes } = message;
  const path = location ? fileOf(message) : fallback;
  const source = sourceOf(path, new TextDecoder().decode(readFileSync(path)));
  const lineStart = offsetOfLine(source, location?.line ?? 1);
  // esbuild counts columns in bytes.
  const column = Buffer.from(location?.lineText ?? '')
    .subarray(0, location?.column)
    .toString().length;
  const isImport = text.startsWith('Could not resolve');
  const hint = text.includes('Top-level await') ? 'move the await into the exported function' : notes[0]?.text;
  const fix = isImport ? 'correct the path, or install the package' : hint || 'correct the script';
  return diagnosticAt(source, lineStart + column, location?.length ?? 1, { code: 'script-error', message: text, fix });
}

async function build(entries: string[], options: BuildOptions): Promise<Map<string, Bundle>> {
  if (entries.length === 0) return new Map();
  const esbuild = await import('esbuild');
  const entryPoints = entries.map((path, index) => ({ in: path, out: String(index) }));
  const { outputFiles = [], metafile, warnings } = await esbuild.build({ ...COMMON, ...options, entryPoints });
  // Under a package.json of "type": "module", a CommonJS file would be bundled without its exports.
  const errors = warnings.filter(({ id }) => id === 'commonjs-variable-in-esm');
  if (errors.length > 0) throw Object.assign(new Error('wrong module type'), { errors });
  const bundles = outputFiles.flatMap(({ path, text }): [string, Bundle][] => {
    const entry = entries[Number(basename(path, '.js'))];
    const inputs = Object.keys(metafile?.outputs[`bundles/${basename(path)}`]?.inputs ?? {}).map((input) =>
      resolve(inPackage(), input),
    );
    if (!entry) return [];
    // hookc itself may lie in node_modules, with the SDK and the bundled hooks.
    const notices = noticesFor(
      inputs.filter(
        (input) => input !== SDK && dirname(input) !== dirname(entry) && !input.startsWith(inPackage('src')),
      ),
    );
    const shim = text.includes('__hookcUrl') ? URL_SHIM : '';
    const code = text.replace(
      /^(#!.*\n)?("use strict";)?/,
      (_, shebang = '', strict = '') => shebang + NOT_FOR_LINTERS + strict + shim,
    );
    return [[entry, { code, extension: options.format === 'esm' ? '.mjs' : '.cjs', notices, inputs }]];
  });
  return new Map(bundles);
}

/**
 * Bundles every script in one pass, without running any. Those of `standalone` are programs, which may await at
 * the top level.
 */
export async function bundleScripts(modules: string[], standalone: string[]): Promise<Bundled> {
  const awaiting: string[] = [];
  for (;;) {
    const entries = [...new Set([...modules, ...standalone])].filter((path) => !awaiting.includes(path));
    try {
      return {
        bundles: new Map([...(await build(entries, AS_COMMON_JS)), ...(await build(awaiting, AS_MODULE))]),
        diagnostics: [],
      };
    } catch (error) {
      const { errors } = error as BuildFailure;
      if (!errors) throw error;
      const more = errors.filter(({ text }) => text.includes('Top-level await')).map(fileOf);
      const retry = standalone.filter((path) => more.includes(path) && !awaiting.includes(path));
      if (retry.length === 0)
        return { bundles: new Map(), diagnostics: errors.map((one) => diagnosticFor(one, entries[0] ?? SDK)) };
      awaiting.push(...retry);
    }
  }
}
