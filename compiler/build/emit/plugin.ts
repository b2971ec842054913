import { createHash } from 'node:crypto';
import { COMMAND_HOSTS } from '../../hosts/index.ts';
import type { PluginInfo } from '../../hosts/kit/host.ts';
import { Refusal } from '../../model/diagnostic.ts';
import type { OutputFile } from '../../model/output.ts';
import { jsonFile } from '../../support/json-layout.ts';
import { type Target, targetsOn } from '../bundle/targets.ts';
import type { Hook } from '../load/hook.ts';
import { hookPage } from './catalogue.ts';
import { inPlugin } from './destination.ts';
import { configFile, emitHostFiles } from './host-files.ts';

/** The hosts share the runtime's files, so those come several times. Any other clash would lose a file. */
function distinct(hook: Hook, files: OutputFile[]): OutputFile[] {
  const byPath = new Map<string, OutputFile>();
  for (const file of files) {
    if ((byPath.get(file.path) ?? file).content !== file.content) {
      throw new Refusal(`${hook.name}: its plugin needs ${file.path} for itself; rename your file of that name`);
    }
    byPath.set(file.path, file);
  }
  return [...byPath.values()];
}

const digests = new WeakMap<Uint8Array, Buffer>();

function digestOf(content: OutputFile['content']): Buffer {
  const digest =
    (typeof content === 'string' ? undefined : digests.get(content)) ?? createHash('sha256').update(content).digest();
  if (typeof content !== 'string') digests.set(content, digest);
  return digest;
}

/** A host keeps a plugin's old code for as long as its version stays the same. */
function versionOf(files: OutputFile[], author: string): string {
  const hash = createHash('sha256').update(author);
  for (const { path, content } of files) hash.update(path).update(digestOf(content));
  return `1.0.0-h${hash.digest('hex').slice(0, 12)}`;
}

/** One folder that installs on every host with plugins. An unlisted host gets an empty config, or it would take another's. */
export function emitPlugin(hook: Hook, targets: Target[], author: string): { info: PluginInfo; files: OutputFile[] } {
  const content = COMMAND_HOSTS.flatMap((host) => {
    if (!host.plugin) return [];
    const { files, entries } = emitHostFiles(
      host,
      targetsOn(host, targets),
      inPlugin(host.pluginVariable, host.plugin),
    );
    return [...files, configFile(host.plugin.config, host, entries)];
  });
  const files = distinct(hook, [...content, { path: 'README.md', content: hookPage(hook, targets, '#') }]);
  const info = {
    name: hook.name,
    version: versionOf(files, author),
    description: hook.spec.description?.trim() ?? '',
    author: { name: author },
  };
  const manifests = COMMAND_HOSTS.flatMap(({ plugin }) => Object.entries(plugin?.manifests(info) ?? {}));
  return { info, files: [...files, ...manifests.map(([path, value]) => jsonFile(path, value))] };
}
