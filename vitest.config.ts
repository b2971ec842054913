import { defineConfig } from 'vitest/config';

/** For the tests that need npm's settings or the hosts' programs. */
const ON_THE_MACHINE = { provide: { needsMachine: true } };

/** What starts Node, or leans on its processes, modules and `vm`. CI runs these on the newer versions too. */
const NODE_DEPENDENT = [
  'entries/*',
  'engine/engine',
  'engine/actions',
  'explain/*',
  'testing/*',
  'verify/command',
  'project/smoke',
].map((name) => `test/${name}.test.ts`);

const project = (name: string, include: string[], seconds: number, more = {}) => ({
  test: {
    name,
    include,
    setupFiles: 'test/support/setup.ts',
    // Files share their imports. One that mocks a module resets them, as test/install/faults.test.ts does.
    isolate: false,
    unstubEnvs: true,
    testTimeout: seconds * 1000,
    hookTimeout: seconds * 1000,
    ...more,
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    maxWorkers: '100%',
    projects: [
      project('unit', ['test/**/*.test.ts'], 120, { exclude: ['test/hosts/**', 'test/package/**'] }),
      project('node', NODE_DEPENDENT, 120),
      project('package', ['test/package/**/*.test.ts'], 600, ON_THE_MACHINE),
      project('hosts', ['test/hosts/**/*.test.ts'], 240, ON_THE_MACHINE),
    ],
  },
});
