name: backup-before-write
title: Back up before writing
description: Keeps a private copy of each file before the agent changes, moves or deletes it.
# Not even a command that is too large to analyse is held up.
mode: warn
options:
  files:
    type: array
    default: ["**"]
    description: The files and folders to back up, as globs. One that starts with `!` takes some out.
  skipFolders:
    type: array
    default: [.git, node_modules, .venv, venv, __pycache__, .cache, .next, coverage, dist, build, target]
    description: Names of folders that are not copied when a whole folder is deleted or replaced.
  maxBackups:
    type: number
    default: 500
    description: How many backups to keep for a repo. Each tool call makes at most one.
  maxDays:
    type: number
    default: 14
    description: How long to keep a backup.
  maxMegabytes:
    type: number
    default: 200
    description: The total size of a repo's backups. One backup may take a quarter of it.
rules:
  - id: copy
    event: before-tool
    when: { write: "{options.files}" }
    script: backup.ts

tests:
  - { write: notes.md, files: { notes.md: First draft }, expect: pass, rule: copy }
  - { shell: rm -r docs, files: { docs/a.md: A }, expect: pass, rule: copy }
  - name: a file past the size limit
    write: notes.md
    files: { notes.md: First draft }
    options: { maxMegabytes: 0.00001 }
    expect: tell
    rule: copy
    text: notes.md
