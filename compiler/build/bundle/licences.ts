import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(?:licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').replaceAll('\r\n', '\n').trim())
    .sort();
  return [`${name} ${version} (${license ?? 'no licence stated'})`, ...texts].join('\n\n');
}

/** The licences of the npm packages among a bundle's input files; empty when there are none. */
export function noticesFor(inputs: string[]): string {
  const packages = inputs.flatMap((path) => /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(path)?.[0] ?? []);
  const folders = [...new Set(packages)].filter((folder) => existsSync(join(folder, 'package.json')));
  return [...new Set(folders.map((folder) => `${noticeOf(folder)}\n`))].sort().join('\n---\n\n');
}
