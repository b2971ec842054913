import { readFileSync } from 'node:fs';
import type { Host } from '../../hosts/kit/host.ts';
import { ENTRY_FILE, hostFile, needsShellAnalysis, protocolFile, type Rule, SHELL_FILE } from '../../model/policy.ts';
import { inPackage } from '../../package.ts';
import type { Target } from '../bundle/targets.ts';

export const NOTICE_FILE = 'NOTICE.txt';

/** What each generated folder carries, so that git keeps its line ends and Prettier leaves it alone. */
export const FOLDER_SETTINGS = {
  '.gitattributes': '* text=auto eol=lf linguist-generated\n*.bat -text\n*.cmd -text\n',
  '.prettierrc': '{ "requirePragma": true }\n',
};

const contents = new Map<string, Buffer>();

/** One of the runtime's files, which the package carries ready built. */
export function prebuilt(name: string): Buffer {
  const content = contents.get(name) ?? readFileSync(inPackage('lib', 'runtime', name));
  contents.set(name, content);
  return content;
}

const analysesShell = ({ files }: Target): boolean =>
  files.some(({ path, content }) => path.endsWith('.script.cjs') && String(content).includes('analyseShell'));

/** The runtime's files that these rules need, and no more. */
export function runtimeFilesFor(host: Host, rules: Rule[], targets: Target[]): string[] {
  const protocols = rules.flatMap(({ action }) => (action.kind === 'protocol' ? protocolFile(action.protocol) : []));
  const shell = rules.some(needsShellAnalysis) || targets.some(analysesShell) ? [SHELL_FILE] : [];
  return [ENTRY_FILE, hostFile(host.name), ...shell, ...new Set(protocols)];
}
