import { HOST_NAMES, hostsNamed } from '../../hosts/index.ts';
import { nearest } from '../../support/suggest.ts';
import { isUnused } from './host-support.ts';
import type { Scope } from './scope.ts';

/** Reports a hook's files that look as if a host used them, and that none does. */
export function checkUnread(paths: string[], config: string, scope: Scope): void {
  const { hosts, settings } = scope.hook;
  const unlisted = hostsNamed(settings.hosts).filter((host) => !hosts.includes(host));
  const unread = (path: string, fix: string): void =>
    scope.at('name').error('unread-config', `no host reads ${path}`, fix);
  for (const path of paths) {
    const [, folder = '', file = ''] = /^(?:([^/]+)\/)?(.*)$/s.exec(path) ?? [];
    const meant = nearest(folder, HOST_NAMES);
    if (meant && isUnused(meant, scope)) continue;
    const isConfig = /^(?:hooks\/)?hooks?\.jsonc?$/i.test(file) || (meant && file === 'settings.json');
    if (folder !== meant && folder.toLowerCase().replace(/^\./, '') === meant)
      unread(`${folder}/`, `rename it to ${meant}`);
    else if (!isConfig || (folder && !meant)) continue;
    else if (path !== `${meant}/${config}`) unread(path, `move it to ${meant ?? '<host>'}/${config}`);
    else if (unlisted.some(({ name }) => name === meant)) {
      scope
        .at('hosts')
        .warn('host-not-listed', `${path} is left out, since ${meant} is not among the hosts`, `add ${meant} to hosts`);
    }
  }
}
