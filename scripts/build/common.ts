import { resolve } from 'node:path';
import type { BuildOptions, BuildResult } from 'esbuild';
import { noticesFor } from '../../compiler/bundle/licences.ts';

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
