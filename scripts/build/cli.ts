import { writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build, type Plugin } from 'esbuild';
import { hookSchema } from '../../compiler/build/schema/hook.ts';
import { projectSchema } from '../../compiler/build/schema/project.ts';
import { AJV_OPTIONS } from '../../compiler/build/schema/validators.ts';
import { AS_SCRIPT, COMMON, NODE_CHECK, noticesOf } from './common.ts';

const generatedValidators: Plugin = {
  name: 'generated-validators',
  setup({ onLoad }) {
    onLoad({ filter: /schema[/\\]validators\.ts$/ }, () => {
      const schemas = { validateHook: hookSchema, validateProject: projectSchema };
      const ajv = new Ajv({ ...AJV_OPTIONS, schemas, code: { source: true, esm: true } });
      return {
        contents: standalone.default(ajv, Object.fromEntries(Object.keys(schemas).map((name) => [name, name]))),
      };
    });
  },
};

export async function buildCli(): Promise<void> {
  const compiler = { external: ['esbuild'], plugins: [generatedValidators] };
  const results = await Promise.all([
    build({
      ...AS_SCRIPT,
      ...compiler,
      entryPoints: ['compiler/commands/cli.ts'],
      outfile: 'lib/cli.cjs',
      define: { 'import.meta.url': '__url' },
      banner: { js: `"use strict";${NODE_CHECK}const __url=require('node:url').pathToFileURL(__filename);` },
    }),
    build({
      ...COMMON,
      ...compiler,
      entryPoints: ['compiler/testing/index.ts'],
      outfile: 'lib/testing.js',
      format: 'esm',
      minify: true,
      banner: {
        js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
      },
    }),
    build({ ...COMMON, entryPoints: ['compiler/sdk/index.ts'], outfile: 'lib/sdk.js', format: 'esm' }),
    build({
      ...COMMON,
      entryPoints: ['compiler/commands/verify/programs/*.ts'],
      outdir: 'lib/verify',
      outExtension: { '.js': '.cjs' },
      format: 'cjs',
      minify: true,
    }),
  ]);
  writeFileSync('lib/NOTICE.txt', noticesOf(results));
}
