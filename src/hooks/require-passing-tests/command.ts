import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUpTo } from 'hookc';
import { ifPossible } from './memory.ts';

export interface TestCommand {
  argv: string[];
  tool: string;
  /** It also runs the tests of the packages below it that use the same tool. */
  coversMembers: boolean;
}

const ON_WINDOWS = process.platform === 'win32';
const NPM_PLACEHOLDER = /^\s*echo\b.*no tests? specified/i;
const RUNS_ALL_WORKSPACES =
  /\b(?:turbo|lerna)\b|\bnx (?:run-many|affected)|\bnpm\b.* (?:--workspaces|--?ws)\b|\bpnpm\b.* (?:-r|--recursive)\b|\byarn workspaces\b|--filter[= ]\W?\*/;
/** Such a script runs only the members that it picks. */
const PICKS_WORKSPACES =
  /\s(?:(?:--filter|-F|--scope|--include|--exclude|--ignore|--projects)[= ](?!\W?\*\W?(?:\s|$)))/;
const LOCKFILES = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json'],
};
const PYTHON_MANIFESTS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];

/** The names of the files that make their folder a package. */
export const MANIFEST =
  /^(?:(?:package|composer)\.json|deno\.jsonc?|(?:GNUm|[Mm])akefile|(?:Cargo|pyproject|pytest)\.toml|go\.mod|setup\.(?:py|cfg)|(?:pytest|tox)\.ini|requirements(?:-dev)?\.txt|(?:build|settings)\.gradle(?:\.kts)?|pom\.xml|.+\.slnx?|\.rspec|mix\.exs|Package\.swift)$/;

/** The files in one folder of a repo. */
class Folder {
  private readonly path: string;
  private readonly repo: string;

  constructor(path: string, repo: string) {
    this.path = path;
    this.repo = repo;
  }

  /** The path of the first of these that exists. */
  find(...names: string[]): string | undefined {
    return names.map((name) => join(this.path, name)).find(existsSync);
  }

  text(...names: string[]): string {
    const path = this.find(...names);
    return (path && ifPossible(() => new TextDecoder().decode(readFileSync(path)))) ?? '';
  }

  hasName(pattern: RegExp): boolean {
    return readdirSync(this.path).some((name) => pattern.test(name));
  }

  /** The first answer from this folder or one above it. A workspace keeps its lockfile and tools at its top. */
  nearest<Value>(ask: (folder: Folder) => Value | undefined): Value | undefined {
    for (const path of foldersUpTo(this.path, this.repo)) {
      const answer = ask(new Folder(path, this.repo));
      if (answer) return answer;
    }
    return undefined;
  }
}

const packageManager = (folder: Folder): string | undefined =>
  /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(folder.text('package.json'))?.[1] ??
  Object.entries(LOCKFILES).find(([, names]) => folder.find(...names))?.[0];

function testScript(folder: Folder): string | undefined {
  try {
    return JSON.parse(folder.text('package.json') || '{}').scripts?.test;
  } catch {
    // The package manager will tell the agent what is wrong with the file.
    return 'unreadable';
  }
}

function packageScript(folder: Folder): string[] | undefined {
  const script = testScript(folder);
  if (!script || NPM_PLACEHOLDER.test(script)) return undefined;
  const manager = folder.nearest(packageManager) ?? 'npm';
  return manager === 'npm' ? ['npm', 'test'] : [manager, 'run', 'test'];
}

function pytestRunner(folder: Folder): string[] | undefined {
  const python = folder.find(
    ...['.venv', 'venv'].map((venv) => `${venv}/${ON_WINDOWS ? 'Scripts/python.exe' : 'bin/python'}`),
  );
  if (python) return [python, '-m', 'pytest'];
  if (folder.find('uv.lock')) return ['uv', 'run', 'pytest'];
  return folder.find('poetry.lock') ? ['poetry', 'run', 'pytest'] : undefined;
}

const namesPytest = (folder: Folder): boolean => PYTHON_MANIFESTS.some((name) => /\bpytest\b/.test(folder.text(name)));

function pytest(folder: Folder): string[] | undefined {
  const isUsed =
    folder.find('pytest.ini', 'pytest.toml', 'conftest.py', 'tests/conftest.py') ||
    namesPytest(folder) ||
    (folder.find('pyproject.toml') && folder.find('tests') && folder.nearest(namesPytest));
  return isUsed ? (folder.nearest(pytestRunner) ?? ['pytest']) : undefined;
}

const wrapper = (folder: Folder, name: string): string | undefined => folder.nearest((one) => one.find(name));

interface Detector {
  argv(folder: Folder): string[] | '' | false | undefined;
  coversMembers?(folder: Folder): boolean;
}

/** These tools build their members in order, and a member often cannot be built alone. */
const always = (): boolean => true;

/** In order of precedence: what the repo itself calls "test" comes before an ecosystem's default. */
const DETECTORS: Record<string, Detector> = {
  node: {
    argv: packageScript,
    coversMembers(folder) {
      const script = testScript(folder) ?? '';
      return RUNS_ALL_WORKSPACES.test(script) && !PICKS_WORKSPACES.test(script);
    },
  },
  make: {
    argv: (folder) => /^test\s*:(?!=)/m.test(folder.text('GNUmakefile', 'makefile', 'Makefile')) && ['make', 'test'],
    coversMembers: (folder) => /\$[({]MAKE[)}].* -C\b/.test(folder.text('GNUmakefile', 'makefile', 'Makefile')),
  },
  deno: { argv: (folder) => /"test"\s*:/.test(folder.text('deno.json', 'deno.jsonc')) && ['deno', 'task', 'test'] },
  composer: { argv: (folder) => /"test"\s*:/.test(folder.text('composer.json')) && ['composer', 'test'] },
  cargo: {
    argv: (folder) => folder.find('Cargo.toml') && ['cargo', 'test'],
    coversMembers: (folder) => !/^\s*(?:\[package\]|default-members|exclude)/m.test(folder.text('Cargo.toml')),
  },
  go: { argv: (folder) => folder.find('go.mod') && ['go', 'test', './...'] },
  pytest: { argv: pytest },
  gradle: {
    argv: (folder) =>
      folder.hasName(/^(?:build|settings)\.gradle(?:\.kts)?$/) && [
        wrapper(folder, ON_WINDOWS ? 'gradlew.bat' : 'gradlew') ?? 'gradle',
        'test',
      ],
    coversMembers: always,
  },
  maven: {
    argv: (folder) =>
      folder.find('pom.xml') && [wrapper(folder, ON_WINDOWS ? 'mvnw.cmd' : 'mvnw') ?? 'mvn', '--batch-mode', 'test'],
    coversMembers: always,
  },
  dotnet: { argv: (folder) => folder.hasName(/\.slnx?$/) && ['dotnet', 'test'] },
  rspec: { argv: (folder) => folder.find('.rspec') && ['bundle', 'exec', 'rspec'] },
  mix: {
    argv: (folder) => folder.find('mix.exs') && ['mix', 'test'],
    coversMembers: (folder) => folder.text('mix.exs').includes('apps_path'),
  },
  swift: { argv: (folder) => folder.find('Package.swift') && ['swift', 'test'] },
};

/** The test command that a folder of the repo makes evident. */
export function testCommand(path: string, repo: string): TestCommand | undefined {
  const folder = new Folder(path, repo);
  for (const [tool, detector] of Object.entries(DETECTORS)) {
    const argv = detector.argv(folder);
    if (argv) return { argv, tool, coversMembers: detector.coversMembers?.(folder) ?? false };
  }
  return undefined;
}
