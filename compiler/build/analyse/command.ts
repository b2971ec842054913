import { solePlaceholder } from '../../engine/actions/placeholders.ts';
import { asList } from '../../model/values.ts';
import { shellLineProblem } from '../load/options.ts';
import { BEFORE_PROGRAM, checkLookalikes, checkPlaceholders, isFromAgent, placeholdersIn } from './placeholders.ts';
import type { Reporter } from './reporter.ts';

const INTERPRETER = /^(?:(?:ba|z|da|k)?sh|node|python[\d.]*|ruby|perl|php|pwsh|powershell|cmd|osascript)(?:\.exe)?$/;
const CODE_OPTION = /^(?:-[a-z]*[ce]|-p|-r|--eval|--print|-command|\/c)$/i;
/** Programs that load neither code nor plugins from the repo. */
const SYSTEM_TOOL =
  /^(?:git|cat|echo|printf|date|true|false|test|touch|mkdir|cp|mv|ln|rm|ls|pwd|tee|head|tail|wc|sort|grep|rg|jq|sleep|printenv|uname|whoami|curl|logger|notify-send|say|afplay|gofmt)$/;
const RUNNER =
  /(?:^|[\s;&|("'])(?:\.\/|(?:npm|npx|pnpm|yarn|bunx?|make|just|cargo|go|pytest|tox|uv|poetry|gradle|mvn|rake|bundle)\b)/;

const programOf = ([program = '']: string[]): string => program.replace(/^\/.*\//, '');

const optionIn = (word: string): string | undefined => solePlaceholder(word)?.match(/^options\.([\w-]+)$/)?.[1];

/** Where an interpreter is given its code as an argument. */
function inlineCodeIndex(argv: string[]): number | undefined {
  const option = argv.findIndex((word, index) => index > 0 && (CODE_OPTION.test(word) || !word.startsWith('-')));
  return INTERPRETER.test(programOf(argv)) && CODE_OPTION.test(argv[option] ?? '') ? option + 1 : undefined;
}

/** Whether a command could run code that came with a cloned repo. In doubt, it could. */
export function mayRunRepoCode(argv: string[]): boolean {
  if (argv[0]?.startsWith('{hook}') || SYSTEM_TOOL.test(programOf(argv))) return false;
  const code = inlineCodeIndex(argv);
  if (code !== undefined) return RUNNER.test(argv[code] ?? '');
  const script = argv.slice(1).find((word) => !word.startsWith('-'));
  const runsOwnScript = INTERPRETER.test(programOf(argv)) && script?.startsWith('{hook}');
  return !runsOwnScript;
}

/** An argument without the braces that the program itself gives a meaning to. */
function withoutOwnBraces(argv: string[], index: number): string {
  const isCode = index === inlineCodeIndex(argv) && !/^(?:ba|z|da|k)?sh\b/.test(programOf(argv));
  if (isCode || new RegExp(`${BEFORE_PROGRAM.source}$`).test(`${argv.slice(0, index).join(' ')} `)) return '';
  const line = argv.join(' ');
  const own = [/\bxargs\b.* -I ?(\{\w+\})/.exec(line)?.[1]];
  if (/\bgh api\b/.test(line)) own.push('{owner}', '{repo}', '{branch}');
  return (argv[index] ?? '').replace(/\{\w+\}/g, (word) => (own.includes(word) ? '' : word));
}

/** An option's value is not searched for placeholders, so one that is written there reaches the program as text. */
function checkOptionValue(word: string, { hook, diagnostics }: Reporter): void {
  const option = optionIn(word);
  const [name] = option ? placeholdersIn(asList(hook.options[option]).join(' ')) : [];
  if (!option || !name) return;
  const message = `{${name}} is not filled in inside an option, so it stays as it is`;
  const fix = "remove it, or write it in the rule's command";
  diagnostics.push(hook.atOption(option, { severity: 'warning', code: 'unknown-placeholder', message, fix }));
}

export function checkCommand(argv: string[], events: string[], reporter: Reporter): void {
  const option = optionIn(argv[0] ?? '');
  const shellLine = shellLineProblem(option ? asList(reporter.hook.options[option]).map(String) : argv);
  if (shellLine && option) reporter.diagnostics.push(reporter.hook.atOption(option, shellLine));
  else if (shellLine) reporter.at(0).report(shellLine);
  const code = inlineCodeIndex(argv);
  for (const [index, word] of argv.entries()) {
    checkPlaceholders(word, events, reporter.at(index));
    checkLookalikes(withoutOwnBraces(argv, index), reporter.at(index));
    checkOptionValue(word, reporter);
    const fromAgent = placeholdersIn(word).find(isFromAgent);
    if (fromAgent && (index === 0 || index === code)) {
      reporter
        .at(index)
        .error(
          'unsafe-placeholder',
          `{${fromAgent}} comes from the agent, and here it would be run as code`,
          `pass it as an argument of its own, as in [sh, -c, 'wc -l "$1"', sh, '{${fromAgent}}']`,
        );
    }
    if (word.includes('{files}') && word !== '{files}') {
      reporter
        .at(index)
        .error('list-in-text', 'a list spreads only as an argument of its own', "write '{files}' alone, or use {path}");
    }
  }
}
