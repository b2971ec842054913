name: session-context
title: Session context
description: Tells the agent the branch, the uncommitted changes, the recent commits and chosen files when a session starts.
options:
  commits:
    type: number
    default: 5
    description: How many recent commits to list.
  changes:
    type: number
    default: 20
    description: How many uncommitted changes to list. The rest are counted.
  files:
    type: array
    default: []
    description: Files to include, as paths from the repo's root. One that does not exist is passed over.
rules:
  - id: describe-repo
    event: session-start
    script: describe.ts

tests:
  - name: a chosen file
    event: session-start
    files: { docs/plan.md: Finish the parser first. }
    options: { files: [docs/plan.md, missing.md] }
    expect: context
    rule: describe-repo
    text: [docs/plan.md, Finish the parser first.]
