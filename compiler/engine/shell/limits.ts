/** Characters in one command line. */
export const MAX_COMMAND_LENGTH = 2_000_000;
/** Levels of groups, substitutions, wrappers and shells within one another. */
export const MAX_NESTING = 100;

/** What one command line may expand to, counting every round of its loops and every call of its functions. */
export const MAX_EXPANSION = {
  commands: 300_000,
  words: 1_000_000,
  characters: 32_000_000,
  'brace alternatives': 20_000,
};

/** No system has longer paths, so longer text names no file. */
export const MAX_PATH_LENGTH = 4096;
/** Folder entries compared with one glob. Past that the glob also counts as written, as an unmatched one does. */
export const MAX_GLOB_ENTRIES = 20_000;
/** Paths taken from what one `find` or the like picks on disk. */
export const MAX_SEARCH_RESULTS = 20_000;
/** Numbers taken from the start of a range such as `{1..5000}`, besides its last. */
export const RANGE_SAMPLE = 16;

export const TOO_LONG = `This command is longer than ${MAX_COMMAND_LENGTH} characters, too long to check. Split it into smaller ones.`;
export const TOO_DEEP = `This command nests more than ${MAX_NESTING} levels deep, too deep to check. Write it more simply.`;

export const tooMany = (what: keyof typeof MAX_EXPANSION): string =>
  `This command expands to more than ${MAX_EXPANSION[what]} ${what}, too many to check. Split it into smaller ones.`;
