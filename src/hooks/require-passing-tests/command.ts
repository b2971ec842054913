import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Options {
  command: string[];
  rounds: number;
}

const ON_WINDOWS = process.platform === 'win32';
const NPM_PLACEHOLDER = /^\s*echo\b.*no tests? specified/i;
const LOCKFILES = { pnpm: ['pnpm-lock.yaml'], yarn: ['yarn.lock'], bun: ['bun.lock', 'bun.lockb'] };
const PYTHON_MANIFESTS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];

/** The files at a repo's root. */
class Root {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** The path of the first of these that exists. */
  find(...names: string[]): string | undefined {
    return names.map((name) => join(this.folder, name)).find(existsSync);
  }

  text(...names: string[]): string {
    const path = this.find(...names);
    return path ? new TextDecoder().decode(readFileSync(path)) : '';
  }

  hasName(pattern: RegExp): boolean {
    return readdirSync(this.folder).some((name) => pattern.test(name));
  }
}

function packageScript(root: Root): string[] | undefined {
  let manifest: { scripts?: { test?: string }; packageManager?: string };
  try {
    manifest = JSON.parse(root.text('package.json') || '{}');
  } catch {
    // npm will tell the agent what is wrong with the file.
    return ['npm', 'test'];
  }
  const script = manifest.scripts?.test;
  if (!script || NPM_PLACEHOLDER.test(script)) return undefined;
  const manager =
    /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(manifest.packageManager ?? '')?.[0] ??
    Object.entries(LOCKFILES).find(([, names]) => root.find(...names))?.[0];
  return manager && manager !== 'npm' ? [manager, 'run', 'test'] : ['npm', 'test'];
}

function pytest(root: Root): string[] | undefined {
  const isUsed =
    root.find('pytest.ini', 'pytest.toml', 'conftest.py', 'tests/conftest.py') ||
    PYTHON_MANIFESTS.some((name) => /\bpytest\b/.test(root.text(name)));
  if (!isUsed) return undefined;
  const python = root.find(
    ...['.venv', 'venv'].map((venv) => `${venv}/${ON_WINDOWS ? 'Scripts/python.exe' : 'bin/python'}`),
  );
  if (python) return [python, '-m', 'pytest'];
  if (root.find('uv.lock')) return ['uv', 'run', 'pytest'];
  return root.find('poetry.lock') ? ['poetry', 'run', 'pytest'] : ['pytest'];
}

/** In order of precedence: what the repo itself calls "test" comes before an ecosystem's default. */
const DETECTORS: ((root: Root) => string[] | '' | false | undefined)[] = [
  packageScript,
  (root) => /^test\s*:(?!=)/m.test(root.text('GNUmakefile', 'makefile', 'Makefile')) && ['make', 'test'],
  (root) => /"test"\s*:/.test(root.text('deno.json', 'deno.jsonc')) && ['deno', 'task', 'test'],
  (root) => /"test"\s*:/.test(root.text('composer.json')) && ['composer', 'test'],
  (root) => root.find('Cargo.toml') && ['cargo', 'test'],
  (root) => root.find('go.mod') && ['go', 'test', './...'],
  pytest,
  (root) =>
    root.hasName(/^(?:build|settings)\.gradle(?:\.kts)?$/) && [
      root.find(ON_WINDOWS ? 'gradlew.bat' : 'gradlew') ?? 'gradle',
      'test',
    ],
  (root) => root.find('pom.xml') && [root.find(ON_WINDOWS ? 'mvnw.cmd' : 'mvnw') ?? 'mvn', '--batch-mode', 'test'],
  (root) => root.hasName(/\.slnx?$/) && ['dotnet', 'test'],
  (root) => root.find('.rspec') && ['bundle', 'exec', 'rspec'],
  (root) => root.find('mix.exs') && ['mix', 'test'],
  (root) => root.find('Package.swift') && ['swift', 'test'],
];

export function testCommand(folder: string, { command }: Options): string[] | undefined {
  if (command.length > 0) return command;
  const root = new Root(folder);
  for (const detect of DETECTORS) {
    const found = detect(root);
    if (found) return found;
  }
  return undefined;
}
