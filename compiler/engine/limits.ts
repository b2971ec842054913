export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
/** How long one rule's globs and regular expressions may take, given the length of the call's shell command. */
export const matchTimeMs = (commandLength: number): number => 2000 + commandLength / 200;
/** How long a shell command's analysis may take. Its limits bound the work, so this is only a backstop. */
export const analysisTimeMs = (commandLength: number): number => 2000 + commandLength / 10;
/** How many entries are searched for protected files inside a folder. */
export const MAX_FOLDER_ENTRIES = 100_000;
/** Characters kept of one decision's text. A host discards an oversized reply, and a denial with it. */
export const MAX_TEXT = 50_000;
export const MAX_LOG_BYTES = 1024 * 1024;

/** Input past a stated limit. No guard can judge it, so guards deny it. */
export class PastLimit extends Error {}
