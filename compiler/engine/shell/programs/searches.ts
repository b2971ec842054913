/** Programs that print a file's name before each line that they find in it. */
export const SEARCH_PROGRAMS = 'grep egrep fgrep zgrep rg ag ack select-string';
