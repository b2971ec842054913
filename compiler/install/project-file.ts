import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { hookNamesIn } from '../build/load/folders.ts';
import { yamlFilesAt } from '../build/load/hook.ts';
import { DEFAULT_SOURCE, loadProject, OWN_SOURCE, type Project } from '../build/load/project.ts';
import { HOST_NAMES } from '../hosts/index.ts';
import { readTextIfPresent, splitBom } from '../support/disk.ts';
import { type Change, textChange } from './change.ts';
import { layoutFor } from './formatters.ts';
import { editYaml } from './yaml-text.ts';

export const INSTALLED_SCHEMAS = 'node_modules/hookc/schemas';

export const schemaComment = (path: string): string => `# yaml-language-server: $schema=${path}\n`;

/** The folder of a person's own hookc.yaml, which says what is installed for all of their repos. */
export const personalRoot = (): string => resolve(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'hookc');

/** hookc.yaml with changes that are not written yet. */
export class ProjectFile {
  readonly root: string;
  readonly path: string;
  /** As on disk; absent when there is no such file. */
  readonly saved: string | undefined;
  /** Own hooks that are not written yet, each with the folder that stands in for it. */
  readonly pending = new Map<string, string>();
  private edited: string | undefined;
  /** The YAML parser does not know CR alone as a line end, so such a file is edited with LF. */
  private readonly hasCrEnds: boolean;

  constructor(root: string) {
    this.root = root;
    this.path = yamlFilesAt(root, 'hookc')[0] ?? join(root, 'hookc.yaml');
    this.saved = readTextIfPresent(this.path);
    this.hasCrEnds = /^[^\n]*$/.test(this.saved ?? '') && Boolean(this.saved?.includes('\r'));
    this.edited = this.hasCrEnds ? this.saved?.replaceAll('\r', '\n') : this.saved;
  }

  /** The folder of the repo's own hooks, relative to the root. */
  get source(): string {
    const named = this.get(['source']);
    return typeof named === 'string' ? named.replaceAll('\\', '/') : DEFAULT_SOURCE;
  }

  get ownHooks(): string[] {
    return hookNamesIn(resolve(this.root, this.source));
  }

  get(keys: string[]): unknown {
    return parseDocument(this.edited ?? '').getIn(keys);
  }

  has(keys: string[]): boolean {
    return parseDocument(this.edited ?? '').hasIn(keys);
  }

  /** Undefined deletes the key. */
  set(keys: string[], value: unknown): void {
    this.edited = editYaml(this.edited ?? this.template(), keys, value, layoutFor(this.root, this.path));
  }

  /** Makes sure that new hooks have a folder. `src/hooks` serves only if it holds hooks, since it may be React's. */
  ensureSource(schemas?: string): void {
    if (this.has(['source']) || this.ownHooks.length > 0) return;
    this.edited ??= this.template(schemas);
    this.set(['source'], OWN_SOURCE);
  }

  /** Deletes the file if it is the unedited template and there are no hooks of the repo's own. */
  dropIfUnused(): void {
    const isFresh = this.edited?.replaceAll('\r\n', '\n') === this.template();
    if (isFresh && this.ownHooks.length === 0) this.edited = undefined;
  }

  load(): Project {
    let text = this.edited;
    for (const [name, folder] of this.pending) text = editYaml(text ?? '', ['hooks', name, 'path'], folder);
    const isAmbiguous = yamlFilesAt(this.root, 'hookc').length > 1;
    return loadProject(this.root, text === this.saved || isAmbiguous ? undefined : splitBom(text ?? '').text);
  }

  changes(): Change[] {
    return textChange(
      'shared',
      this.path,
      this.saved,
      this.hasCrEnds ? this.edited?.replaceAll('\n', '\r') : this.edited,
    );
  }

  private template(schemas?: string): string {
    const folder = existsSync(join(this.root, INSTALLED_SCHEMAS)) ? INSTALLED_SCHEMAS : schemas;
    const isCollection = hookNamesIn(join(this.root, DEFAULT_SOURCE)).length > 0;
    return [
      folder ? schemaComment(`./${folder}/hookc.schema.json`) : '',
      '# After a change here, run: hookc install\n',
      `hosts: [${HOST_NAMES.join(', ')}]\n`,
      `source: ${isCollection ? DEFAULT_SOURCE : OWN_SOURCE} # hooks of your own, all on\n`,
      'hooks: # bundled hooks that are on, and settings for any hook\n',
    ].join('');
  }
}
