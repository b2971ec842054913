// Installed handlers are reviewed by their text, so a change in this file costs every user a new review.
// All that may ever need to change belongs in run.sh, run.ps1 or the runtime.
import { formatReply } from '../../engine/merge.ts';
import type { Host, LauncherText, ShellLines } from '../../hosts/kit/host.ts';
import { effectsOf, portableEventOf } from '../../model/codec.ts';
import { SILENCE } from '../../model/outcome.ts';
import { EXIT, LAST_GOOD_FOLDER, LAUNCHER_SIGN, START_FILES } from '../../model/runtime.ts';
import { failsClosedOn } from '../analyse/compile-rules.ts';
import type { Base, Destination } from './destination.ts';

export const markerFile = (prefix: string, event: string): string => `${prefix}.${event}.deny`;

const CANNOT_START = 'hookc could not start. Run: hookc doctor';

/**
 * Sets the variable `name` to the folder that a destination's paths start at. In a repo that is the nearest one with
 * `sign` in it. The search ends at a repo's root, so a folder above it can never supply the code.
 */
export function locate(host: Host, base: Base, name: string, sign: ShellLines): ShellLines {
  const folder = `$${name}`;
  if (base.kind === 'plugin')
    return { sh: `${name}="$${base.variable}"`, powershell: `${folder}=$env:${base.variable}` };
  if (base.kind === 'home') {
    return {
      sh: `${name}=\${${base.variable}:-$HOME/${base.folder}}`,
      powershell: `${folder}=$env:${base.variable};if(!${folder}){${folder}="$HOME/${base.folder}"}`,
    };
  }
  const variable = host.codec.launchFolderVariable;
  const above = `\${${name}%[/\\\\]*}`;
  return {
    sh: `${name}=${variable ? `\${${variable}:-$PWD}` : '$PWD'};until [ -e "${folder}/${sign.sh}" -o -e "${folder}/.git/HEAD" -o "${folder}" = "${above}" ];do ${name}=${above};done`,
    powershell: `${folder}=${variable ? `$env:${variable}` : '$PWD.ProviderPath'};while(${folder}-and!(gi -fo -ea 0 -l ${folder}/${sign.powershell},${folder}/.git/HEAD)){${folder}=Split-Path ${folder}}`,
  };
}

/** The reply of a hook that cannot start: one line, with no quote that would need escaping. */
export function cannotStart({ codec }: Host, event: string, denies: boolean): string {
  const tells = effectsOf(codec, portableEventOf(codec, event) ?? ':', event).includes('tell');
  const outcome = denies
    ? { ...SILENCE, verdict: 'deny' as const, reason: CANNOT_START }
    : { ...SILENCE, notice: tells ? CANNOT_START : '' };
  return formatReply(codec, event, outcome).trim();
}

/**
 * Finds the generated folder and hands over to it; in a repo, failing that, to its last good copy. If neither answers
 * it prints a fixed reply. It exits with 0, since hosts read any other code as a decision, unless it is told to block.
 */
export function launcherFor(host: Host, event: string, destination: Destination, failsClosed: boolean): LauncherText {
  const { base, runtime, markerPrefix } = destination;
  const mayDeny = markerPrefix !== undefined && failsClosedOn(portableEventOf(host.codec, event) ?? '');
  const found = locate(host, base, 'k', { sh: `$1/${START_FILES.sh}`, powershell: `$p/${START_FILES.powershell}` });
  const start = {
    sh: `f=$k/$1/${START_FILES.sh};[ -s "$f" ]&&(. "$f")||case $? in ${EXIT.answered})exit 0;;${EXIT.blocked})exit 2;esac`,
    powershell: `try{iex(gc -raw -li $k/$p/${START_FILES.powershell})}catch{}`,
  };
  const copy = (folder: string): string => `$(git -C ${folder} rev-parse --absolute-git-dir)/${LAST_GOOD_FOLDER}`;
  const tries =
    base.kind === 'repo'
      ? {
          sh: `for i in 1 2;do ${start.sh};k=${copy('"$k"')}||:;done`,
          powershell: `1,2|%{${start.powershell};$k="${copy('$k')}"}`,
        }
      : start;
  // The marker holds the denial, so that the handler's text does not depend on the rules.
  const fallback = mayDeny
    ? {
        sh: `m=$4;read -r m<"$d/${markerFile(markerPrefix, '$3')}"||:;echo "$m"`,
        powershell: `@(gc -ea 0 -li $d/${markerFile(markerPrefix, '$e')};$m)[0]`,
      }
    : { sh: 'echo "$4"', powershell: '$m' };
  return {
    sh: `${LAUNCHER_SIGN}){ ${found.sh};${mayDeny ? 'd=$k;' : ''}${tries.sh};${fallback.sh};}`,
    powershell: `function ${LAUNCHER_SIGN}$p,$h,$e,$m){${found.powershell};${mayDeny ? '$d=$k;' : ''}${tries.powershell};${fallback.powershell}}`,
    call: `hookc ${runtime} ${host.name} ${event} '${cannotStart(host, event, failsClosed && !markerPrefix)}'`,
  };
}
