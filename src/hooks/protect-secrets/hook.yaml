name: protect-secrets
title: Protect secrets
description: Keeps the agent out of .env files, private keys and cloud credentials, and keeps credentials out of files and prompts.
options:
  files:
    type: array
    default:
      - .env
      - .env.*
      - "!.env.example"
      - "!.env.sample"
      - "!.env.template"
      - id_rsa
      - id_dsa
      - id_ecdsa
      - id_ed25519
      - "*.key"
      - ~/.aws/credentials
      # Named in full too, so that copying or searching their folder is caught without a look at the disk.
      - ~/.ssh/id_rsa
      - ~/.ssh/id_ed25519
    description: The secret files, as globs. Setting this replaces the list.
  extra:
    type: array
    default: []
    description: Globs to add to `files`. One that starts with `!` takes files out.
  fixtures:
    type: array
    default: []
    description: Files that may be given text in a credential's format, such as test data.
rules:
  - id: read-secret-file
    event: before-tool
    when: { read: ["{options.files}", "{options.extra}"] }
    deny: "{path} holds secrets. Read its template (such as .env.example) or the code that uses it, leave it out of a search, or ask the user for what you need."

  - id: search-output
    description: Hides the lines of secret files, and of backups, in the output of a search.
    event: after-tool
    when:
      - tool: search
        read: &searched ["{options.files}", "{options.extra}", "**/hooks/backup-before-write/*/[0-9]*"]
      - tool: shell
        match: { tool.command: '(?i)grep|rg\b|ag\b|ack\b|select-string|sls\b' }
        read: *searched
    script: search-output.ts

  - id: write-secret-file
    event: before-tool
    when: { write: ["{options.files}", "{options.extra}"] }
    unless: { command: touch }
    deny: "{path} holds secrets. Change its template (such as .env.example) and tell the user what to set."

  - id: secret-backup
    description: The copies that backup-before-write has made of secret files.
    event: before-tool
    when:
      # hookc's state folder, wherever it lies. Its full path also catches a search of a folder above it.
      - read: [hookc, ~/.local/state/hookc]
      - write: "**/hookc/repos/*/hooks/backup-before-write/*/index.json"
    script: backups.ts

  - id: write-credential
    description: A well-known credential format in the text being written.
    event: before-tool
    # How the formats begin. It spares nearly every write the script, which decides.
    when:
      content:
        - '\b(?:A[KS]IA|ABSK|AIza|AQ\.|GOCSPX|SG\.|ya29|gh[pousr]_|github_pat_|gl[a-z]{2,5}-|[sr]k[_-]|xox|xapp|xwfp|npm_|hf_|pypi-|bedrock-api-key)'
        - 'hooks\.slack\.com|PRIVATE KEY'
    unless: { write: "{options.fixtures}" }
    script: credentials.ts

  - id: prompt-credential
    description: A well-known credential format in a prompt.
    event: prompt
    script: credentials.ts

tests:
  - { read: apps/web/.env.local, expect: deny, rule: read-secret-file }
  - { shell: grep TOKEN < .env, expect: deny, rule: read-secret-file }
  - { powershell: gc ~\.aws\credentials, expect: deny, rule: read-secret-file }
  - { read: .env.example, expect: pass }
  - { shell: grep -n .env .gitignore, expect: pass }
  - { shell: grep -rh KEY ., files: { api/.env: KEY=1 }, expect: deny, rule: read-secret-file }
  - {
      event: after-tool,
      shell: grep -r KEY .,
      files: { .env: KEY=1 },
      output: "./.env:KEY=1",
      expect: replace-output,
      rule: search-output,
    }
  - { read: vault.json, options: { extra: [vault.json] }, expect: deny, rule: read-secret-file }
  - { read: .env.test, options: { extra: ["!.env.test"] }, expect: pass }
  - { read: ~/.local/state/hookc/repos/a/log.jsonl, expect: pass, rule: secret-backup }
  - { write: certs/server.key, expect: deny, rule: write-secret-file }
  - { shell: cp .env.example .env, expect: deny, rule: write-secret-file }
  # The escapes keep this file itself from holding a credential's format.
  - {
      write: src/aws.ts,
      content: "key = '\x41KIAQ7MADEUP4TESTS2Z'",
      expect: deny,
      rule: write-credential,
      text: AWS access key,
    }
  - { write: test/aws.ts, content: "key = '\x41KIAQ7MADEUP4TESTS2Z'", options: { fixtures: ["test/**"] }, expect: pass }
  - { write: src/aws.ts, content: key = process.env.AWS_ACCESS_KEY_ID, expect: pass }
  - { prompt: "Deploy with \x41KIAQ7MADEUP4TESTS2Z", expect: deny, rule: prompt-credential }
  - { prompt: Where is the AWS key read?, expect: pass }
