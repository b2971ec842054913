name: require-passing-tests
title: Require passing tests
description: Runs the tests when the agent wants to stop, and sends it back to work while they fail.
options:
  command:
    type: command
    default: []
    description: The test command, as an argument list. By default, the ones that the changed packages make evident.
  rounds:
    type: number
    default: 3
    description: How often in a row the agent is sent back, 1 to 7. Then it may stop, and the user is told.
rules:
  - id: baseline
    description: Notes the state of the files, so that a session which changes nothing runs no tests.
    event: session-start
    script: baseline.ts

  - id: worktrees
    description: Notes the state of another worktree before the agent first works in it.
    event: before-tool
    when:
      - write: "**"
      - command: [cd, pushd, Set-Location, Push-Location]
      - command: { program: git, args: [worktree, add] }
      - command:
          {
            program: [git, make, go, npm, pnpm, yarn, bun, uv, poetry],
            flags: [-C, --prefix, --dir, --directory, --cwd],
          }
    script: visit.ts

  - id: tests
    event: stop
    # The session wakes when its subagents end, and stops again.
    unless: { match: { waitingFor: subagent } }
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
  - name: subagents are still at work
    event: stop
    waitingFor: subagent
    files: { test.cjs: "process.exit(1)" }
    options: { command: [node, test.cjs] }
    expect: pass
  - name: a dev server is no excuse
    event: stop
    waitingFor: task
    files: { test.cjs: "process.exit(1)" }
    options: { command: [node, test.cjs] }
    expect: deny
  - name: plan mode
    event: stop
    planMode: true
    files: { test.cjs: "process.exit(1)" }
    options: { command: [node, test.cjs] }
    expect: tell
    text: plan mode
  - { shell: cd ../elsewhere, expect: pass, rule: worktrees }
  - name: npm's placeholder is not a test command
    event: session-start
    files: { package.json: '{ "scripts": { "test": "echo \"Error: no test specified\" && exit 1" } }' }
    expect: tell
    rule: baseline
    text: no test command
