import { IDLE_MINUTES, isResidentOn, listResidents } from '../../entries/resident/folder.ts';
import { realLocation } from '../../support/disk.ts';
import { stateFolderIn } from '../../support/state.ts';

export interface ResidentSummary {
  /** Whether a host started with this environment gets one. */
  on: boolean;
  /** Those that serve this repo, or hooks that apply to any repo. */
  running: { pid: number; folders: string[] }[];
}

export function residentsFor(root: string): ResidentSummary {
  const isHere = (folder: string): boolean =>
    !folder.endsWith('/hooks/hookc') || realLocation(folder).startsWith(realLocation(root));
  const running = listResidents(stateFolderIn(process.env))
    .filter(({ pid, served }) => pid && served.some(isHere))
    .map(({ pid, served }) => ({ pid, folders: [...new Set(served)] }));
  return { on: isResidentOn(process.env), running };
}

export function residentLine({ on, running }: ResidentSummary): string {
  const processes = running.map(({ pid }) => `process ${pid}`).join(', ');
  if (processes) return `Resident: ${processes}. It ends with its host, or after ${IDLE_MINUTES} idle minutes`;
  return on
    ? "Resident: none is running; a session's first tool call starts one"
    : 'Resident: off, so each call starts Node';
}
