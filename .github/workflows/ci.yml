# Not run yet: so far hookc has been tested on Linux only, with .ci/run.
name: CI
on: [push, pull_request]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint && npm run typecheck
      # The test suite starts POSIX shells by their paths, so Windows runs the bundled hooks' own tests.
      - run: ${{ runner.os == 'Windows' && 'node lib/cli.cjs test' || 'npm test' }}
      - run: npm run validate
      - run: |
          npm run test:package
          npm run test:hosts
          HOOKC_RESIDENT=off npm run test:hosts -- test/hosts/{runtime,bundled,dist,import,notify}.test.ts
        if: runner.os != 'Windows' && matrix.node == 22
