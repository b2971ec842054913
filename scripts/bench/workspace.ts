import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { BUNDLED_HOOKS, inPackage } from '../../compiler/package.ts';
import { type Job, run } from './measure.ts';

export const PEERS = { 'cc-safety-net': '2.4.5', rulesync: '17.0.0' };
export const GUARDS = ['block-dangerous-commands', 'protect-secrets', 'protect-files'];
export const BUNDLED = readdirSync(BUNDLED_HOOKS);

const PEER_FOLDER = inPackage('.cache', 'peers');

export const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), 'bench-')));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 }));

/** Nothing but a PATH and a home: a variable such as NODE_EXTRA_CA_CERTS would double Node's start. */
export const ENV = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: join(SCRATCH, 'home') };

export function writeFiles(root: string, files: Record<string, string>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

writeFiles(SCRATCH, { 'home/.keep': '', 'empty.cjs': '' });
export const EMPTY_SCRIPT = join(SCRATCH, 'empty.cjs');

/** The path of a peer's program, installed on first use. */
export function peer(name: keyof typeof PEERS): string {
  const program = join(PEER_FOLDER, 'node_modules', '.bin', name);
  if (!existsSync(program)) {
    writeFiles(PEER_FOLDER, { 'package.json': JSON.stringify({ private: true, dependencies: PEERS }) });
    execFileSync('npm', ['install', '--prefix', PEER_FOLDER, '--no-audit', '--no-fund'], { stdio: ['ignore', 2, 2] });
  }
  return realpathSync(program);
}

export const hookc = (cwd: string, ...args: string[]): Job => ({
  argv: ['node', inPackage('lib', 'cli.cjs'), ...args],
  cwd,
  env: ENV,
});

/** Hooks of the kind that teams write, each about its own program and files. */
export function teamHooks(count: number): Record<string, string> {
  const hook = (at: number): string => `name: team-${at}
description: Rules for service ${at}.
rules:
  - { id: deploy, event: before-tool, when: { command: { program: ship${at}, args: [deploy] } }, deny: CI deploys. }
  - { id: generated, event: before-tool, when: { write: ['services${at}/gen/**', '*.pb${at}.go'] }, deny: '{path} is generated.' }
tests: [{ shell: ship${at} deploy, expect: deny }]
`;
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [`src/hooks/team-${at}/hook.yaml`, hook(at)]));
}

let repos = 0;

/** A small project with these bundled hooks on, not yet installed. */
export function makeRepo(bundled: string[], files: Record<string, string> = {}): string {
  const root = join(SCRATCH, `project${repos++}`);
  const sources = ['src/index.ts', 'src/api/users.ts', 'test/api.test.ts', 'README.md', 'package-lock.json', '.env'];
  const config = `hooks: { ${bundled.map((name) => `${name}: {}`).join(', ')} }\n`;
  writeFiles(root, { ...Object.fromEntries(sources.map((path) => [path, 'x\n'])), 'hookc.yaml': config, ...files });
  run({ argv: ['git', 'init', '--quiet'], cwd: root, env: ENV });
  return root;
}

export function installedRepo(bundled: string[], files: Record<string, string> = {}): string {
  const root = makeRepo(bundled, files);
  run(hookc(root, 'install'));
  return root;
}
