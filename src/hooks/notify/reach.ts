import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export interface Options {
  channels: string[];
  urlVariable: string;
  details: boolean;
}

export const webhookUrl = ({ channels, urlVariable }: Options): string | undefined =>
  channels.includes('webhook') ? process.env[urlVariable] : undefined;

export function hasDesktop(): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return true;
  const { DISPLAY, WAYLAND_DISPLAY, PATH = '' } = process.env;
  const hasProgram = PATH.split(delimiter).some((folder) => existsSync(join(folder, 'notify-send')));
  return hasProgram && Boolean(DISPLAY || WAYLAND_DISPLAY);
}
