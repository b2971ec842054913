import { printOutcome } from '../../engine/dispatch.ts';
import { effectsOf } from '../../engine/firing.ts';
import { portableEventOf } from '../../hosts/index.ts';
import type { Host, Launch } from '../../hosts/kit/host.ts';
import { SILENCE } from '../../model/outcome.ts';
import { ENTRY_FILE } from '../../model/policy.ts';
import { CANNOT_START_PREFIX } from '../../support/state.ts';
import { failsClosedOn } from '../analyse/compile-rules.ts';
import type { Destination } from './destination.ts';

// Installed handlers are reviewed by their text, so a change in this file costs every user a new review.

/** How a pre-check says that it has dealt with the call. A broken one will not end with this by chance. */
export const GATE_DONE = 70;

export const gateFile = (host: string, event: string): string => `${host}.${event}.sh`;

export const hasGate = (host: Host, event: string): boolean =>
  ['before-tool', 'after-tool'].includes(portableEventOf(host, event) ?? '');

export const markerFile = (prefix: string, event: string): string => `${prefix}.${event}.deny`;

/** Whether a handler's command is one that hookc generated. */
export const isOwnCommand = (command: string): boolean => /\$hookc_base\b/.test(command);

const CANNOT_START = 'hookc could not start, because Node or a hook file is missing or broken. Run: hookc doctor';

/** Sets `$hookc_base`. The search ends at a repo's root, so a folder above it can never supply the code. */
export function locate(host: Host, { base, runtime }: Destination, marker?: string): Launch {
  if (base.kind === 'plugin')
    return { sh: `hookc_base="$${base.variable}"`, powershell: `$hookc_base = $env:${base.variable}` };
  if (base.kind === 'home') {
    return {
      sh: `hookc_base=\${${base.variable}:-$HOME/${base.folder}}`,
      powershell: `$hookc_base = $env:${base.variable}; if (!$hookc_base) { $hookc_base = Join-Path $HOME ${base.folder} }`,
    };
  }
  const variable = host.codec.launchFolderVariable;
  const found = [runtime, '.git/HEAD', ...(marker ? [marker] : [])];
  const shTest = found.map((path) => `[ -e "$hookc_base/${path}" ]`).join(' || ');
  const powershellTest = found.map((path) => `(Test-Path -LiteralPath "$hookc_base/${path}")`).join(' -or ');
  return {
    sh: [
      `hookc_base=${variable ? `\${${variable}:-$PWD}` : '$PWD'}`,
      `until ${shTest}; do case $hookc_base in ?*[/\\\\]*) hookc_base=\${hookc_base%[/\\\\]*};; *) break;; esac; done`,
    ].join('; '),
    powershell: [
      variable
        ? `$hookc_base = $env:${variable}; if (!$hookc_base) { $hookc_base = $PWD.Path }`
        : '$hookc_base = $PWD.Path',
      `while (!(${powershellTest}) -and (Split-Path $hookc_base)) { $hookc_base = Split-Path $hookc_base }`,
    ].join('; '),
  };
}

/** Prints the fixed reply of a hook that cannot start. No reply holds a quote that would need escaping. */
function cannotStart(host: Host, event: string, denies: boolean): Launch {
  const effects = effectsOf(host.codec, portableEventOf(host, event) ?? ':', event);
  const outcome = denies
    ? { ...SILENCE, verdict: 'deny' as const, reason: CANNOT_START }
    : { ...SILENCE, notice: effects.includes('tell') ? `${CANNOT_START}. Until then its hooks are off.` : '' };
  const lines = printOutcome(host.codec, event, outcome)
    .split('\n')
    .filter(Boolean)
    .map((line) => `'${line}'`);
  return { sh: lines.map((line) => `echo ${line}`).join('; ') || ':', powershell: lines.join('; ') };
}

/** The commands that start the runtime. Both always exit 0: hosts read any other code as a decision. */
export function launcherFor(host: Host, event: string, destination: Destination, failsClosed: boolean): Launch {
  const { runtime, markerPrefix } = destination;
  const mayDeny = failsClosedOn(portableEventOf(host, event) ?? '');
  const marker = markerPrefix && mayDeny ? markerFile(markerPrefix, event) : undefined;
  const [denial, warning] = [cannotStart(host, event, true), cannotStart(host, event, false)];
  const fallback = marker
    ? {
        sh: `if [ -e "$hookc_base/${marker}" ]; then ${denial.sh}; else ${warning.sh}; fi`,
        powershell: `if (Test-Path -LiteralPath "$hookc_base/${marker}") { ${denial.powershell} } else { ${warning.powershell} }`,
      }
    : failsClosed
      ? denial
      : warning;
  const located = locate(host, destination, marker);
  // Its size is tested too, since an empty file would run and succeed.
  const entry = `"$hookc_base/${runtime}/${ENTRY_FILE}"`;
  const node = `node ${entry} ${host.name} ${event}`;
  const mark = `${CANNOT_START_PREFIX}${host.name}.${event}`;
  const gate = `(. "$hookc_base/${runtime}/${gateFile(host.name, event)}") 4>&1 5>&2 >/dev/null 2>&1; [ $? = ${GATE_DONE} ] || `;
  const shRecord = `(s=\${XDG_STATE_HOME:-$HOME/.local/state}/hookc; umask 77; command -p mkdir -p "$s"; printf %s "$hookc_base/${runtime}" >"$s/${mark}") 2>/dev/null`;
  const powershellRecord = `$s = $env:XDG_STATE_HOME; if (!$s) { $s = "$HOME/.local/state" }; $null = New-Item -Force -ErrorAction Ignore "$s/hookc/${mark}" -Value "$hookc_base/${runtime}"`;
  return {
    sh: `${located.sh}; ${hasGate(host, event) ? gate : ''}{ [ -s ${entry} ] && ${node}; } || { ${fallback.sh}; ${shRecord}; }; exit 0`,
    powershell: `${located.powershell}; try { if ((Get-Item -Force -ErrorAction Stop -LiteralPath ${entry}).Length) { ${node} } } catch {}; if ($LASTEXITCODE -ne 0) { ${fallback.powershell}; ${powershellRecord} }; exit 0`,
  };
}
