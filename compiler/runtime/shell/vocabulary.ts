/** Lower-case words, one of which a plain-word command must hold (as a word or base name) to read or to write a file. */
export const fileWords: { read: string[]; write: string[] } = { read: [], write: [] };

/** Lower-case words that send the call to Node whatever the rules are. */
export const opaqueWords: string[] = [];
