import { resolve } from 'node:path';
import type { BuildOptions, BuildResult } from 'esbuild';
import { noticesFor } from '../../compiler/build/bundle/scripts.ts';

export const COMMON = {
  bundle: true,
  metafile: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's main build loads its parts in a way that no bundler can follow.
  mainFields: ['module', 'main'],
  legalComments: 'none',
  logLevel: 'warning',
} as const satisfies BuildOptions;

export const noticesOf = (results: BuildResult[]): string =>
  noticesFor(results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})).map((path) => resolve(path)));

/** Without import() it is plain CommonJS, and Node's module loader, which costs milliseconds, never starts. */
export const AS_SCRIPT = { ...COMMON, format: 'cjs', minify: true, supported: { 'dynamic-import': false } } as const;

/** Comes first in a bundle, since an older Node would fail later and print a line of minified code. */
export const NODE_CHECK = `{const [major,minor]=process.versions.node.split(".").map(Number);
if(major<20||major===20&&minor<19||major===21||major===22&&minor<3){
console.error("hookc needs Node 20.19 or later (or 22.3), and this is Node "+process.versions.node);process.exit(1)}}
`;
