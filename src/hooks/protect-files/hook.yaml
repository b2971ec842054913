name: protect-files
title: Protect files
description: Leaves lockfiles and .git to their own tools, and asks before the agent changes the hooks that guard it.
options:
  files:
    type: array
    default:
      - package-lock.json
      - npm-shrinkwrap.json
      - yarn.lock
      - pnpm-lock.yaml
      - bun.lock
      - bun.lockb
      - deno.lock
      - Cargo.lock
      - go.sum
      - poetry.lock
      - uv.lock
      - pdm.lock
      - Pipfile.lock
      - Gemfile.lock
      - composer.lock
      - packages.lock.json
      - gradle.lockfile
      - Podfile.lock
      - Package.resolved
      - pubspec.lock
      - mix.lock
      - flake.lock
      - .terraform.lock.hcl
    description: Files that only their own tools may change, as globs. Setting this replaces the list.
  extra:
    type: array
    default: []
    description: Globs to add to `files`. One that starts with `!` takes files out.
  settings:
    type: array
    default:
      - hookc.yaml
      - .hookc-manifest.json
      - .hookc-originals.json
      - .claude/settings.json
      - .claude/settings.local.json
      - .claude/hookc.*.deny
      - .claude/hooks/hookc/**
      - .codex/config.toml
      - .codex/hooks.json
      - .codex/hookc.*.deny
      - .codex/hooks/hookc/**
      - .github/copilot/settings.json
      - .github/copilot/settings.local.json
      - .github/hooks/**
      - ~/.claude/settings.json
      - ~/.claude/hooks/hookc-user/**
      - ~/.claude/plugins/**
      - ~/.codex/config.toml
      - ~/.codex/hooks.json
      - ~/.codex/hooks/hookc-user/**
      - ~/.codex/plugins/**
      - ~/.copilot/config.json
      - ~/.copilot/settings.json
      - ~/.copilot/hooks/**
      - ~/.copilot/installed-plugins/**
    description: The installed hooks and the settings that turn them on. Changing one needs the user's consent.
rules:
  - id: protected-file
    event: before-tool
    when: { write: ["{options.files}", "{options.extra}"] }
    unless: { command: { program: git, args: [[checkout, restore]] } }
    script: protected-file.ts

  - id: git-internals
    event: before-tool
    when:
      write:
        - .git/**
        - "!.git/**/*.lock"
        - "!.git/info/exclude"
        - "!.git/{,worktrees/*/}rebase-{merge,apply}"
    deny: "{path} belongs to git. Make the change with a git command, such as `git config` or `git update-ref`."

  - id: hook-settings
    event: before-tool
    when: { write: "{options.settings}" }
    ask: "{path} controls the hooks that guard this agent, so changing it is up to the user. To change a hook, edit its source and run `hookc install`."

  - id: hook-removal
    event: before-tool
    when:
      - command: { program: hookc, args: [[remove, uninstall]] }
      - command: { program: [pnpm, yarn, bun, node], args: [[hookc, "*/hookc*"], [remove, uninstall]] }
      - command: { program: [claude, codex, copilot], args: [[plugin, plugins], [uninstall, remove, rm, disable]] }
    unless: { command: { flags: [-h, --help, --dry-run] } }
    ask: This turns off hooks that guard this agent, which is up to the user. If one is in your way, tell the user which and why.

  - id: hook-options
    event: before-tool
    when:
      - command: { program: hookc, args: [add], flags: [--hosts, --option] }
      - command: { program: [pnpm, yarn, bun, node], args: [[hookc, "*/hookc*"], add], flags: [--hosts, --option] }
      - command: { program: git, args: [config, hookc.trusted, "*"] }
    unless: { command: { flags: [-h, --help, --dry-run] } }
    ask: This changes where or how the hooks that guard this agent run, which is up to the user. Tell the user what you need and why.

  - id: guard-override
    description: A hook of the repo's own takes the place of a bundled one with the same name.
    event: before-tool
    when:
      - write: agent-hooks/{block-dangerous-commands,protect-secrets,protect-files}/**
      - command: { program: hookc, args: [new, "{block-dangerous-commands,protect-secrets,protect-files}"] }
      - command: { program: hookc, args: [add, "*/{block-dangerous-commands,protect-secrets,protect-files}{,/}"] }
    unless: { command: [rm, Remove-Item] }
    ask: A hook with this name replaces a bundled guard, which is up to the user. Give your hook another name.

tests:
  - { write: package-lock.json, expect: deny, rule: protected-file }
  - { shell: "sed -i s/1.0.0/1.0.1/ web/yarn.lock", expect: deny, rule: protected-file }
  - { read: package-lock.json, expect: pass }
  - { shell: npm install left-pad, expect: pass }
  - { shell: git checkout --theirs package-lock.json, expect: pass }
  - { write: db/schema.sql, options: { extra: [db/schema.sql] }, expect: deny, rule: protected-file }
  - { write: .git/config, expect: deny, rule: git-internals }
  - { shell: echo exit 0 > .git/hooks/pre-commit, expect: deny, rule: git-internals }
  - { shell: rm -f .git/index.lock, expect: pass }
  - { write: .gitignore, expect: pass }
  - { write: hookc.yaml, expect: ask, rule: hook-settings }
  - { shell: rm -r .codex, expect: ask, rule: hook-settings }
  - { write: agent-hooks/deploys/hook.yaml, expect: pass }
  - { shell: npx hookc remove protect-secrets, expect: ask, rule: hook-removal }
  - { shell: hookc add notify --hosts codex, expect: ask, rule: hook-options }
  - { write: agent-hooks/protect-secrets/hook.yaml, expect: ask, rule: guard-override }
  - { shell: npx hookc install, expect: pass }
