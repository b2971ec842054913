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
    default: [node_modules, .venv, venv, __pycache__, .cache, .next, coverage, dist, build, target]
    description: Names of folders that are left out of a folder's backup, where git ignores them.
  maxBackups:
    type: number
    default: 500
    description: How many backups to keep for a repo. A tool call makes one, or at most two.
  maxDays:
    type: number
    default: 14
    description: How long to keep a backup, also after its repo is gone.
  maxMegabytes:
    type: number
    default: 200
    description: The total size of a repo's backups. One backup may take a quarter of it.
rules:
  - id: copy
    event: before-tool
    when: { write: "{options.files}" }
    unless:
      command: &changes-folders
        - { program: rm, flags: [-r, -R, --recursive] }
        - { program: cp, flags: [-r, -R, -a, --recursive, --archive] }
        - { program: Remove-Item, flags: -Recurse }
        - { program: [git, mv, rsync, find, rimraf, trash, trash-put, rd, rmdir, Copy-Item, Move-Item, Rename-Item] }
    script: backup.ts

  - id: copy-with-git
    description: Commands that change whole folders, and git commands that discard work.
    event: before-tool
    when:
      - { write: "{options.files}", command: *changes-folders }
      - command:
          - { program: git, args: reset, flags: --hard }
          - { program: git, args: [[checkout, switch, clean]], flags: [-f, --force, --discard-changes] }
          - { program: git, args: [worktree, remove] }
    unless: { command: { program: git, flags: [-n, --dry-run] } }
    script: backup.ts

tests:
  - { write: notes.md, files: { notes.md: First draft }, expect: pass, rule: copy }
  - { shell: rm -r docs, files: { docs/a.md: A }, expect: pass, rule: copy-with-git }
  - { shell: git reset --hard, files: { a.md: A }, expect: pass, rule: copy-with-git }
  - name: a file past the size limit
    write: notes.md
    files: { notes.md: First draft }
    options: { maxMegabytes: 0.00001 }
    expect: tell
    rule: copy
    text: notes.md
