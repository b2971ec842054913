import { writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build, type Plugin } from 'esbuild';
import fastGlob from 'fast-glob';
import { hookSchema } from '../../compiler/schema/hook.ts';
import { projectSchema } from '../../compiler/schema/project.ts';
import { AJV_OPTIONS } from '../../compiler/schema/validators.ts';
import { COMMON, noticesOf } from './common.ts';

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
  const testing = fastGlob.sync('compiler/testing/index.ts').map((path) => ({ in: path, out: 'testing' }));
  const results = await Promise.all([
    build({
      ...COMMON,
      entryPoints: [{ in: 'compiler/cli/index.ts', out: 'cli' }, ...testing],
      outdir: 'lib',
      format: 'esm',
      splitting: true,
      minify: true,
      external: ['esbuild'],
      plugins: [generatedValidators],
      banner: {
        js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
      },
    }),
    build({ ...COMMON, entryPoints: ['compiler/sdk/index.ts'], outfile: 'lib/sdk.js', format: 'esm' }),
    build({
      ...COMMON,
      entryPoints: ['compiler/verify/programs/*.ts'],
      outdir: 'lib/verify',
      outExtension: { '.js': '.cjs' },
      format: 'cjs',
      minify: true,
    }),
  ]);
  writeFileSync('lib/NOTICE.txt', noticesOf(results));
}
