name: audit-log
title: Audit log
description: Keeps a private log with one JSON line for each tool call and what the hooks decided about it.
options:
  contents:
    type: boolean
    default: false
    description: Also log each call's arguments, with the text being written. Secrets are still redacted.
  maxMegabytes:
    type: number
    default: 10
    description: The size at which the log is rotated. One older file is kept.
rules:
  - id: tool-call
    event: before-tool
    script: audit.ts
    background: true

  - id: refusal
    description: A prompt or a stop that a hook refused.
    event: [prompt, stop]
    script: audit.ts
    background: true

  - id: writable
    description: The other rules run after the host has its answer, so they cannot report a log that takes no records.
    event: session-start
    script: writable.ts

tests:
  - { shell: git status, expect: pass, rule: tool-call }
  - { write: src/a.ts, expect: pass, rule: tool-call }
  - { prompt: Fix the build., expect: pass, rule: refusal }
  - { event: session-start, expect: pass, rule: writable }
