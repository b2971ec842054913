import type { Host } from '../../hosts/host.ts';
import { POWERSHELL_SIGNS } from '../../runtime/dialect.ts';
import { ENTRY_FILE, isNativeEvent, needsShellAnalysis, type Plan, type Rule } from '../../runtime/plan.ts';
import { contentWords, fileWords, movingWords, opaqueShapes, opaqueWords } from '../../runtime/shell/vocabulary.ts';
import { HEAD_FLAG } from '../../runtime/stdio.ts';
import type { Destination } from '../destination.ts';
import { GATE_DONE } from '../launcher.ts';
import { HELPERS, MAX_PLAIN_LENGTH, parseFunction, READ_HEAD, REFUSE_CRLF } from './prelude.ts';
import { accessesAskedAbout, mayAlwaysMatch, testsFor } from './tests.ts';

const indented = (lines: string[]): string => lines.map((line) => `  ${line}\n`).join('');

const wordList = (words: string[]): string => words.filter((word) => /^[\w./:=,@%+-]+$/.test(word)).join('|');

/** A rule that decides needs Node now. An observer only needs it some time. */
function ruleTests(rules: Rule[], kind: 'shell' | 'read'): string[] {
  const [observers, deciders] = [
    rules.filter(({ background }) => background),
    rules.filter(({ background }) => !background),
  ];
  return [...testsFor(deciders, kind, 'return 1'), ...testsFor(observers, kind, 'later=1'), 'return 0'];
}

/** Where the runtime will take the repo's root to be, or a folder below it. */
function rootOf({ codec }: Host, { base }: Destination): string {
  if (base.kind === 'repo') return '$hookc_base';
  return codec.launchFolderVariable ? `\${${codec.launchFolderVariable}:-$cwd}` : '$cwd';
}

/** With a word that reads or writes, each word may be a path, and the disk has a say. */
function diskTests(rules: Rule[], root: string): string[] {
  const asked = accessesAskedAbout(rules);
  if (asked.length === 0) return [];
  return [
    `case $access in *[${asked.join('')}]*)`,
    `  case $cwd/ in "${root}"/*) ;; *) return 1;; esac`,
    '  case $command$moved in *:*) return 1;; esac',
    '  unlinked "$cwd" || return',
    '  for word in $command; do plain_file "$word" || return; case $word in *=*) plain_file "${word#*=}" || return;; esac; done',
    '  fold "$cwd"; paths=$folded$line;;',
    'esac',
  ];
}

function shellFunction(rules: Rule[], root: string): string {
  const { verbs, programs, options } = POWERSHELL_SIGNS;
  const powershell = [...verbs.map((verb) => `${verb}-*`), ...programs, ...options].join('|');
  const analysis = [
    `[ \${#command} -le ${MAX_PLAIN_LENGTH} ] || return`,
    'fold "$command"; line=" $folded "',
    'for word in $line; do',
    `  case $word in '&&'|'||'|'|'|'2>&1') ;; *[!a-z0-9_./:=,@%+-]*|${opaqueShapes.join('|')}) return 1;; ${powershell}) [ "$is_bash" ] || return;; esac`,
    '  word=${word##*/}',
    `  case $word in ${wordList(opaqueWords)}) return 1;; esac`,
    `  case $word in ${wordList(fileWords.read)}) access=\${access%r}r;; esac`,
    `  case $word in ${wordList(fileWords.write)}) access=w$access;; esac`,
    `  case $word in ${wordList(contentWords)}) access=c$access;; ${wordList(movingWords)}) moved=:;; esac`,
    'done',
    ...diskTests(rules, root),
  ];
  return `shell_passes() {\n${indented(['local is_bash=$1', '[ "$command" ] || return', ...(rules.some(needsShellAnalysis) ? analysis : []), ...ruleTests(rules, 'shell')])}}`;
}

function readFunction(rules: Rule[]): string {
  const paths = [
    `case $file in ''|'~'*|[A-Za-z]:*) return 1;; /*) ;; *) file=$cwd/$file;; esac`,
    `[ \${#file} -le ${MAX_PLAIN_LENGTH} ] && unlinked "$file" || return`,
    'fold "$file"; paths=$folded',
  ];
  return `read_passes() {\n${indented([...paths, ...ruleTests(rules, 'read')])}}`;
}

/** Only a shell call or a read, by a tool whose arguments are fixed, can be judged from its words. */
function toolTables({ codec: { tools } }: Host): { keep: string[]; branches: string[] } {
  const { nameKey, inputKey } = tools;
  const fields = new Map<string, string>();
  const branches: string[] = [];
  for (const [name, spec] of Object.entries(tools.specs)) {
    if (typeof spec === 'function') continue;
    if (
      spec.kind === 'shell' &&
      spec.shell !== 'powershell' &&
      (fields.get('command') ?? spec.command) === spec.command
    ) {
      fields.set('command', spec.command);
      branches.push(`${name}) shell_passes ${spec.shell === 'bash' ? 'yes' : "''"};;`);
    }
    if (spec.kind === 'read' && (fields.get('file') ?? spec.path) === spec.path) {
      fields.set('file', spec.path);
      branches.push(`${name}) read_passes;;`);
    }
  }

  const keep = [`'"${nameKey}') tool=$value;;`, `'"cwd') cwd=$value;;`, `'"${inputKey}') command= file=;;`];
  return {
    keep: [...keep, ...[...fields].map(([variable, key]) => `'"${inputKey}"${key}') ${variable}=$value;;`)],
    branches,
  };
}

/**
 * A script for the launcher to source, which ends a call without Node when no rule can match. It leaves stdin alone
 * until it knows that Node could start. Undefined when it would never skip anything.
 */
export function gateFor(host: Host, plan: Plan, destination: Destination, runtimeFiles: string[]): string | undefined {
  const { rules } = plan;
  const deciders = rules.filter(({ background }) => !background);
  if (
    rules.some(({ event }) => isNativeEvent(event)) ||
    (mayAlwaysMatch(deciders, 'shell') && mayAlwaysMatch(deciders, 'read'))
  ) {
    return undefined;
  }
  const { keep, branches } = toolTables(host);
  const folder = `"$hookc_base/${destination.runtime}`;
  const node = `node ${folder}/${ENTRY_FILE}" ${host.name} ${plan.event} ${HEAD_FLAG}`;

  return `# Generated by hookc from the rules in the .plan file beside it.
${REFUSE_CRLF}
{
[ -z "$ZSH_VERSION" ] || emulate sh
[ "$OS" != Windows_NT ] && command -v node${runtimeFiles.map((file) => ` && [ -s ${folder}/${file}" ]`).join('')} || exit 1
${parseFunction(keep)}
${HELPERS}
${shellFunction(rules, rootOf(host, destination))}
${readFunction(rules)}
passes() {
  local LC_ALL=C nl="$1" tool= cwd= command= file= line= paths= access= moved= later= word folded
  parse "$hookc_head" || return
  case $cwd in *\\\\*|/[A-Za-z]:*) return 1;; /?*) [ -d "$cwd" ] || return;; *) return 1;; esac
  case $tool in ${branches.join(' ')} *) false;; esac || return
  hookc_later=$later
}
set -f +eu
${READ_HEAD}
if ! passes "$1"; then
  ${node} >&4 2>&5 4>&- 5>&- 3<<HEAD || exit 1
$hookc_head
HEAD
elif [ "$hookc_later" ]; then
  exec 4>&- 5>&-
  ${node} </dev/null 3<<HEAD &
$hookc_head
HEAD
  [ "$HOOKC_BACKGROUND" != wait ] || wait
fi
exit ${GATE_DONE}
}
`;
}
