/*
 * What the generated pre-check needs to know about the analysis. It holds for a plain-word bash command: words of
 * the characters A-Za-z0-9 _ . / : = , @ % + - between single spaces. Words are compared in lower case.
 *
 * If no word or base name of a word is in `opaqueWords`, no word fits `opaqueShapes`, and no word after
 * one of `searchWords` fits `namelessShapes`, then:
 * 1. Every program is the base name of a word, and every operand is a word. Every flag is a word or the start of
 *    one, a letter of a cluster (`-f` in `-uf`), or the full form of an abbreviated word (`--hard` for `--har`).
 * 2. There is a read or a write only if a word or its base name is in that list of `fileWords`.
 * 3. Unless a word holds a colon (`git show HEAD:.env`), every file is a word or the part after its first `=`,
 *    resolved against the working directory; or, for a read, the working directory itself.
 *    A folder counts with all that lies in it.
 */
import { PROGRAMS, type Syntax, syntaxOf } from './programs/index.ts';
import type { Role } from './programs/program.ts';
import { SEARCH_PROGRAMS } from './programs/searches.ts';
import { POSIX_SHELLS } from './programs/wrappers.ts';

const READING: Role[] = ['read', 'edit', 'copy', 'move', 'filter', 'patterns', 'upload'];
const WRITING: Role[] = ['write', 'edit', 'remove', 'copy', 'move', 'link', 'into'];
/** These make up commands or paths that no single word shows. */
const INDIRECT: Role[] = ['cwd', 'code', 'copy', 'move', 'link', 'into', 'upload'];

/** Behaviours that are code rather than table entries. */
const CODED = {
  read: 'dd zip source .',
  write: 'dd zip',
  opaque: `${POSIX_SHELLS} find xargs parallel eval trap concurrently unzip dotenv dotenvx cmd pwsh powershell`,
};

const entries = PROGRAMS.names().map((name) => ({
  word: name.replace(/^.*:/, ''),
  ...syntaxOf(PROGRAMS.get(name) ?? {}),
}));

const rolesOf = ({ roles, options }: Syntax): Role[] => [...roles, ...[...options.values()].map(({ role }) => role)];

const wordsWhere = (coded: string, test: (syntax: Syntax) => boolean): string[] =>
  [...new Set([...coded.split(' '), ...entries.filter(test).map(({ word }) => word)])].sort();

const optionsWhere = (syntax: Syntax, test: (name: string, role: Role) => boolean): string[] =>
  [...syntax.options].filter(([name, { role }]) => test(name, role)).map(([name]) => name.toLowerCase());

const indirectOptions = (syntax: Syntax): string[] => optionsWhere(syntax, (_, role) => INDIRECT.includes(role));

function isOpaque(syntax: Syntax): boolean {
  if (syntax.roles.some((role) => INDIRECT.includes(role))) return true;
  if (syntax.program.wholeWords) return false;
  // A short option can carry its file within its own word, as in `-o.env`.
  const attachedFiles = optionsWhere(syntax, (name, role) => name.length === 2 && /read|write|edit/.test(role));
  return attachedFiles.length > 0 || indirectOptions(syntax).length > 0;
}

/** Where options are whole words, the option is opaque and the program stays quick: `git -C`, but not `git`. */
const opaqueOptions = [...new Set(entries.filter(({ program }) => program.wholeWords).flatMap(indirectOptions))];

export const fileWords: { read: string[]; write: string[] } = {
  read: wordsWhere(CODED.read, (syntax) => rolesOf(syntax).some((role) => READING.includes(role))),
  write: wordsWhere(
    CODED.write,
    (syntax) => Boolean(syntax.program.inPlace) || rolesOf(syntax).some((role) => WRITING.includes(role)),
  ),
};

/** Of the writers, those that can show the text they write. */
export const contentWords: string[] = wordsWhere(
  'dd',
  ({ program }) => Boolean(program.inPlace) || program.operands === 'write',
);

/** Where plain commands are chained, these change the folder that later files are resolved against. */
export const movingWords: string[] = ['cd', 'pushd', 'popd'];

export const searchWords: string[] = SEARCH_PROGRAMS.split(' ');

/** The options with which a search may read each file in a folder: `grep -rh`, and `rg -I` with `-u` or `--no-ignore`. */
export const namelessShapes: string[] = ['-[hu]*', '-[!-]*[hu]*', '--no-*'];

/** Words that send the call to Node whatever the rules are. */
export const opaqueWords: string[] = [...wordsWhere(CODED.opaque, isOpaque), ...opaqueOptions];

/** Shell patterns for whole words that do the same. */
export const opaqueShapes: string[] = [
  // The program's name is only a part of the word.
  ...['*.exe', '*.cmd', '*.bat', '*.com', '*@*'],
  // `rg -g.env`, `grep -f.env`, `python -mpip`
  ...['-[gfm]?*', '-[!-]*[gfm]?*'],
  ...opaqueOptions.map((option) => `${option}=*`),
];
