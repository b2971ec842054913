// What `hookc new` writes.

export const DECLARATIVE = `description: Leaves publishing to CI.
rules:
  - id: publish
    event: before-tool
    when: { command: { program: [npm, pnpm, yarn], args: [publish] } }
    unless: { command: { flags: [--dry-run] } }
    deny: CI publishes this package. Push a release tag instead.
tests:
  - { shell: npm run build && npm publish, expect: deny }
  - { shell: npm publish --dry-run, expect: pass }
  - { shell: echo npm publish, expect: pass }
`;

export const SCRIPTED = `description: Keeps pre-releases from becoming the latest version.
rules:
  - id: publish
    event: before-tool
    when: { command: { program: npm, args: [publish] } }
    script: check.ts
tests:
  - { shell: npm publish, expect: deny }
  - { shell: npm publish --tag next, expect: pass }
  - { shell: echo npm publish, expect: pass }
`;

export const SCRIPT = `import { defineScript, deny } from "hookc";

// \`subjects\` holds the parsed commands that met the rule's \`when\`. Return nothing to let the call through.
export default defineScript("before-tool", (_event, { subjects }) => {
  const isUntagged = subjects.some(
    ({ command }) => !command?.flags.includes("--tag"),
  );
  return isUntagged
    ? deny("Name the channel, as in: npm publish --tag next")
    : undefined;
});
`;
