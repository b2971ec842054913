import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { reviewHash, reviewKey } from '../../compiler/hosts/codex/review.ts';
import { HookConfig } from '../../compiler/hosts/kit/config/hook-config.ts';
import { Repo } from '../support/repo.ts';

export const command = (line, more = {}) => ({ type: 'command', command: line, ...more });

export const grouped = (handler, { event = 'PreToolUse', ...group } = {}) => ({
  hooks: { [event]: [{ ...group, hooks: [handler] }] },
});

export const flat = (handler, event = 'preToolUse') => ({ version: 1, hooks: { [event]: [handler] } });

/** A repo on a machine that has Node, sh and no host, until a test says otherwise. */
export class Patient extends Repo {
  constructor(files = {}, name = undefined) {
    super({}, name);
    this.bin = join(this.home, 'bin');
    mkdirSync(this.bin);
    symlinkSync(process.execPath, join(this.bin, 'node'));
    symlinkSync('/bin/sh', join(this.bin, 'sh'));
    this.env.PATH = this.bin;
    this.put(files);
  }

  /** An object is written as JSON, and `~/` is the home. */
  put(files) {
    const texts = Object.entries(files).map(([path, content]) => [
      path.replace(/^~/, this.home),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    ]);
    return this.write(Object.fromEntries(texts));
  }

  putProgram(path, text) {
    chmodSync(this.put({ [path]: text }).path(path.replace(/^~/, this.home)), 0o755);
    return this;
  }

  /** As after a yes to each host's folder question, and to Codex's review of the hooks as they are now. */
  trust(moreForCodex = '') {
    const path = this.path('.codex/hooks.json');
    const handlers = this.has(path) ? new HookConfig(JSON.parse(this.read(path))).handlers : [];
    const reviews = handlers.map(
      (handler) =>
        `[hooks.state."${reviewKey({ ...handler, config: { path } })}"]\ntrusted_hash = "${reviewHash(handler)}"\n`,
    );
    return this.put({
      '~/.claude/settings.json': {},
      '~/.claude.json': { projects: { [this.root]: { hasTrustDialogAccepted: true } } },
      '~/.copilot/config.json': `// Managed automatically.\n${JSON.stringify({ trustedFolders: [this.root] })}`,
      '~/.codex/config.toml': `[projects."${this.root}"]\ntrust_level = "trusted"\n${reviews.join('')}${moreForCodex}`,
    });
  }

  findings(from = '.') {
    const { status, stdout, output } = this.hookc.call({ env: this.env, root: this.path(from) }, 'doctor', '--json');
    if (!stdout) throw new Error(output);
    const { findings } = JSON.parse(stdout);
    if (status !== Math.min(findings.length, 1)) throw new Error(`exit ${status} with ${findings.length} findings`);
    return findings;
  }

  codes(from = '.') {
    return this.findings(from).map(({ code }) => code);
  }
}
