import {
  contentWords,
  fileWords,
  movingWords,
  namelessShapes,
  opaqueShapes,
  opaqueWords,
  searchWords,
} from '../../../engine/shell/vocabulary.ts';
import { POWERSHELL_SIGNS } from '../../../hosts/kit/dialect.ts';
import { asksWhatWasRead, needsShellAnalysis, type Rule } from '../../../model/policy.ts';
import { accessesAskedAbout, testsFor } from './tests.ts';

/** Folding a word to lower case takes a loop for each capital. */
const MAX_PLAIN_LENGTH = 400;

const HELPERS = `fold() {
  rest=$1 folded=
  while case $rest in *[A-Z]*) ;; *) false;; esac; do
    letters=\${rest%%[A-Z]*}; folded=$folded$letters; rest=\${rest#"$letters"}
    letters=AaBbCcDdEeFfGgHhIiJjKkLlMmNnOoPpQqRrSsTtUuVvWwXxYyZz; letters=\${letters#*"\${rest%"\${rest#?}"}"}
    folded=$folded\${letters%"\${letters#?}"}; rest=\${rest#?}
  done
  folded=$folded$rest
}
unlinked() {
  at=$1
  case $at/ in */../*|*\\\\*|/[A-Za-z]:*) exit;; esac
  while [ "$at" != "$2" ] && [ "$at" ]; do [ -L "$at" ] && exit; at=\${at%/*}; done
}`;

/** One string is far quicker for a shell to parse and to search than as many patterns. */
const ifListed = (words: string[], action: string): string =>
  `  case ' ${words.filter((word) => /^[\w./:=,@%+-]+$/.test(word)).join(' ')} ' in *" $word "*) ${action};; esac`;

/** A rule that decides needs Node now. An observer only needs it some time. */
function ruleTests(rules: Rule[], kind: 'shell' | 'read'): string[] {
  const deciders = rules.filter(({ background }) => !background);
  const observers = rules.filter(({ background }) => background);
  return [
    ...testsFor(deciders, kind, 'exit'),
    ...testsFor(observers, kind, 'later=later'),
    'verdict=${later:-skip}; exit',
  ];
}

/** With a word that reads or writes, each word may be a path, and the disk has a say. */
function diskTests(rules: Rule[], root: string): string[] {
  const asked = accessesAskedAbout(rules);
  if (asked.length === 0) return [];
  return [
    `case $access in *[${asked.join('')}]*)`,
    `  case $cwd/ in "${root}"/*) ;; *) exit;; esac`,
    '  case $command$moved in *:*) exit;; esac',
    '  unlinked "$cwd"',
    '  for word in $command; do for file in "$word" "${word#*=}"; do',
    '    case $file in "$cwd"/*) ;; /*) exit;; *) file=$cwd/$file;; esac',
    '    unlinked "$file" "$cwd"; [ $access = r ] || [ ! -d "$file" ] || exit',
    '    case $word in *=*) ;; *) break;; esac',
    '  done; done',
    '  fold "$cwd"; paths=$folded$line;;',
    'esac',
  ];
}

function wordTests(rules: Rule[], root: string): string[] {
  const { verbs, programs, options } = POWERSHELL_SIGNS;
  return [
    `[ \${#command} -le ${MAX_PLAIN_LENGTH} ] || exit`,
    'fold "$command"; line=" $folded "',
    'searching=; for word in $line; do',
    `  case $word in '&&'|'||'|'|'|'2>&1') continue;; *[!a-z0-9_./:=,@%+-]*|${opaqueShapes.join('|')}) exit;; esac`,
    `  case $kind' ${[...verbs.map((verb) => `${verb}-`), ...programs, ...options].join(' ')} ' in bash*) ;; *" \${word%"\${word#[a-z]*-}"} "*|*" $word "*) exit;; esac`,
    `  [ "$searching" ] && case $word in ${namelessShapes.join('|')}) exit;; esac`,
    '  word=${word##*/}',
    ifListed(searchWords, rules.some(asksWhatWasRead) ? 'exit' : 'searching=:'),
    ifListed(opaqueWords, 'exit'),
    ifListed(fileWords.read, 'access=${access%r}r'),
    ifListed(fileWords.write, 'access=w$access'),
    ifListed(contentWords, 'access=c$access'),
    ifListed(movingWords, 'moved=:'),
    'done',
    ...diskTests(rules, root),
  ];
}

/** Shell lines that set `$verdict` when no deciding rule can match. `root` is the repo's root or a folder below it. */
export const judgeCall = (rules: Rule[], root: string): string =>
  [
    // Giving up early spares the shell from parsing the rest.
    ...(rules.some(needsShellAnalysis) ? ['case $command in *[!\\ A-Za-z0-9_./:=,@%+\\&\\|\\>-]*) exit;; esac'] : []),
    HELPERS,
    'case $kind in read)',
    `case $file in ''|'~'*|[A-Za-z]:*) exit;; /*) ;; *) file=$cwd/$file;; esac`,
    `[ \${#file} -le ${MAX_PLAIN_LENGTH} ] || exit; unlinked "$file"; fold "$file"; paths=$folded`,
    ...ruleTests(rules, 'read'),
    'esac',
    '[ "$command" ] || exit',
    ...(rules.some(needsShellAnalysis) ? wordTests(rules, root) : []),
    ...ruleTests(rules, 'shell'),
  ].join('\n');
