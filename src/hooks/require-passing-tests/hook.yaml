name: require-passing-tests
title: Require passing tests
description: Runs the tests when the agent wants to stop, and sends it back to work while they fail.
options:
  command:
    type: command
    default: []
    description: The test command, as an argument list. By default, the one that the repo's root makes evident.
  rounds:
    type: number
    default: 3
    description: How often in a row the agent is sent back, 1 to 7. Then it may stop, and the user is told.
rules:
  - id: baseline
    description: Notes the state of the files, so that a session which changes nothing runs no tests.
    event: session-start
    script: baseline.ts

  - id: tests
    event: stop
    script: check.ts
    rounds: "{options.rounds}"
    runsRepoCode: true
    timeout: 900

tests:
  - name: failing tests
    event: stop
    files: { test.cjs: "console.log('expected 2, got 3'); process.exit(1)" }
    options: { command: [node, test.cjs] }
    expect: deny
    rule: tests
    text: expected 2, got 3
  - { name: passing tests, event: stop, files: { test.cjs: "" }, options: { command: [node, test.cjs] }, expect: pass }
  - name: npm's placeholder is not a test command
    event: session-start
    files: { package.json: '{ "scripts": { "test": "echo \"Error: no test specified\" && exit 1" } }' }
    expect: tell
    rule: baseline
    text: no test command
