name: format-on-edit
title: Format on edit
description: Runs the formatter that the repo already uses on each file that the agent edits.
timeout: 30
options:
  files:
    type: array
    default: ["**"]
    description: The files to format, as globs. One that starts with `!` takes files out.
  command:
    type: command
    default: []
    description: A formatter to run instead of the detected ones. The files are added at the end, or in place of `{files}`.
rules:
  - id: format
    event: after-tool
    when: { write: "{options.files}" }
    unless:
      - match: { ok: "^false$" }
      # These put a file in place without editing it.
      - command: [git, cp, mv, ln, touch, install, rsync, scp, curl, wget, Copy-Item, Move-Item, Rename-Item]
    script: format.ts
    runsRepoCode: true

tests:
  - name: a formatter that changes the file
    event: after-tool
    write: notes.txt
    files: { notes.txt: untidy, tidy.cjs: "require('fs').writeFileSync(process.argv[2], 'tidy')" }
    options: { command: [node, tidy.cjs] }
    expect: context
    rule: format
    text: Formatted notes.txt
  - name: a formatter that fails
    event: after-tool
    write: notes.txt
    files: { notes.txt: untidy, tidy.cjs: "console.error('line 1 is broken'); process.exit(2)" }
    options: { command: [node, tidy.cjs] }
    expect: context
    rule: format
    text: line 1 is broken
  - { name: no formatter, event: after-tool, write: a.ts, files: { a.ts: "let  a" }, expect: pass }
