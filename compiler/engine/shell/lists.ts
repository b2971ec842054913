// Lists of paths, as they pass between commands.

/** Ends a word that stands for everything in a folder at any depth, as `find` reports it. */
export const ALL_BELOW = '/**';

/** Stands for the entries of a folder that some test picks. */
export const SOME = '{}';

/** For a filtered list: turns a word for a whole folder into one for some of its entries. */
export const someOf = (word: string): string => word.replace(/(?<=^|\/)(?:\*\*?|\.\*)$/, SOME);

export const itemsOf = (text: string): string[] => text.split(/[\n\0]/).filter(Boolean);
export const asLines = (words: string[]): string => words.map((word) => `${word}\n`).join('');
