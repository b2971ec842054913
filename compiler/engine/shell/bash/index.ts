import { forEachChild, type ParsedScript, parse, type SyntaxNode, type While } from '../../../support/bash-parser.ts';
import { PastLimit } from '../../limits.ts';
import { TOO_DEEP } from '../limits.ts';
import { itemsOf, someOf } from '../lists.ts';
import { runPipeline } from '../pipeline.ts';
import type { Scope } from '../scope.ts';
import type { Interpreter } from '../state.ts';
import { runCommand } from './commands.ts';
import { withRedirects } from './redirects.ts';
import { expandWords, textOf, type Walk } from './words.ts';

type NodeOf<Type> = SyntaxNode & { type: Type };

/** Syntax that only runs the commands in it. */
const PLAIN_SYNTAX = new Set(
  'Script Statement Command Pipeline AndOr CompoundList Subshell BraceGroup Redirected'.split(' '),
);
const CONDITION = /\b(?:if|case|test|grep)\s|\[\s/;
const ENDS_WITH_EXIT = /[;\n][ \t]{0,80}exit(?: \d+)?[;\s]*$/;
const KEYWORDS = /^(?:\s*(?:(?:if|then|elif|else|while|until|do)\b|[!{}]\s))+/;

/** Follows one piece of code. The positions in its nodes refer to `source`. */
class Walker {
  private readonly source: string;
  /** False for the fragments of code that did not parse. */
  private readonly recovers: boolean;

  constructor(source: string, recovers: boolean) {
    this.source = source;
    this.recovers = recovers;
  }

  readonly walk: Walk = (node, stdin, scope) => {
    if (!PLAIN_SYNTAX.has(node.type)) scope.state.unlisted ??= 'a loop, test or function';
    switch (node.type) {
      case 'Statement':
        return this.walk(node.command, stdin, node.background ? scope.fork() : scope);
      case 'TestCommand':
        this.doubtEmptyVariables(node, scope);
        return this.children(node, stdin, scope);
      case 'Command':
        if (node.name?.text === '[' || node.name?.text === 'test') this.doubtEmptyVariables(node, scope);
        return runCommand(node, stdin, scope, this.walk);
      case 'Pipeline':
        return node.commands.length > 1
          ? runPipeline(node.commands, stdin, scope, this.walk)
          : this.all(node.commands, stdin, scope);
      case 'AndOr':
        return this.chain(node, stdin, scope);
      case 'Script':
        return scope.state.nested(() => this.script(node, stdin, scope));
      case 'CompoundList':
        return scope.state.nested(() => this.all(node.commands, stdin, scope));
      case 'Subshell':
      case 'Coproc':
        return this.walk(node.body, stdin, scope.fork());
      case 'Redirected':
        return withRedirects(node.redirects, false, stdin, scope, this.walk, (input) =>
          this.walk(node.command, input, scope),
        );
      case 'Function':
        scope.state.functions.define(node.name.value, (input, caller) => this.walk(node.body, input, caller));
        return '';
      case 'If':
        return this.walk(node.clause, stdin, scope) + this.branches([node.then, ...node.elif, node.else], stdin, scope);
      case 'Case':
        return this.walk(node.word, stdin, scope) + this.branches(node.items, stdin, scope);
      case 'For':
      case 'Select':
        return this.forLoop(node, stdin, scope);
      case 'While':
        return this.whileLoop(node, stdin, scope);
      case 'Word':
        textOf(node, scope, this.walk);
        return '';
      default:
        return this.children(node, stdin, scope);
    }
  };

  private all(nodes: readonly SyntaxNode[], stdin: string, scope: Scope): string {
    let output = '';
    for (const node of nodes) output += this.walk(node, stdin, scope);
    return output;
  }

  /** A test usually guards against an empty variable, so after it such a variable counts as unknown. */
  private doubtEmptyVariables({ pos, end }: SyntaxNode, scope: Scope): void {
    for (const [, name = ''] of this.source.slice(pos, end).matchAll(/\$\{?([A-Za-z_]\w*)(?::?-)?\}?"?(?=\s|$)/g))
      if (scope.get(name)?.every((value) => value === '')) scope.set(name, undefined);
  }

  /** Arithmetic and tests are trees as deep as they are long, so they are searched without recursion. */
  private children(node: SyntaxNode, stdin: string, scope: Scope): string {
    let output = '';
    const open = [node];
    for (const next of open) {
      forEachChild(next, (child) => {
        if (child.type === 'Script') this.walk(child, '', scope.fork());
        else if (child.type === 'CompoundList') output += this.walk(child, stdin, scope);
        else open.push(child);
      });
    }
    return output;
  }

  /** What follows `||` runs where the command before it failed, so a `cd` on either side does not reach the other. */
  private chain({ commands, operators }: NodeOf<'AndOr'>, stdin: string, scope: Scope): string {
    let output = '';
    let before = scope.cwd;
    commands.forEach((command, index) => {
      const reached = scope.cwd;
      const isFallback = index > 0 && operators[index - 1] === '||';
      if (isFallback) scope.cwd = before;
      before = scope.cwd;
      const printed = this.walk(command, stdin, scope);
      if (isFallback && reached !== before) scope.cwd = reached;
      if (!(isFallback && output)) output += printed;
    });
    return output;
  }

  /** Each branch starts in the same folder. The shell ends up where the last one that moved and goes on has left it. */
  private branches(nodes: readonly (SyntaxNode | undefined)[], stdin: string, scope: Scope): string {
    const start = scope.cwd;
    let [output, end] = ['', start];
    for (const node of nodes) {
      if (!node) continue;
      scope.cwd = start;
      output += this.walk(node, stdin, scope);
      if (scope.cwd !== start && !ENDS_WITH_EXIT.test(this.source.slice(node.pos, node.end))) end = scope.cwd;
    }
    scope.cwd = end;
    return output;
  }

  private forLoop({ name, wordlist, body }: NodeOf<'For' | 'Select'>, stdin: string, scope: Scope): string {
    scope.globs = [];
    const values = wordlist ? expandWords(wordlist, scope, this.walk) : scope.args;
    let output = '';
    for (const value of values?.length ? new Set(values) : [undefined]) {
      scope.state.spend('characters', body.end - body.pos);
      scope.set(name.value, value === undefined ? undefined : [value]);
      output += this.walk(body, stdin, scope);
    }
    return output;
  }

  /** A loop on `read` runs once for each line that is known, and any other loop once. */
  private whileLoop({ clause, body }: While, stdin: string, scope: Scope): string {
    const lines = /\bread\b/.test(this.source.slice(clause.pos, clause.end)) ? itemsOf(stdin) : [];
    const picks = lines.length > 0 && CONDITION.test(this.source.slice(body.pos, body.end));
    let output = '';
    for (const line of lines.length > 0 ? lines.map((item) => (picks ? someOf(item) : item)) : [undefined]) {
      scope.state.spend('characters', body.end - clause.pos);
      output += this.walk(clause, line ?? stdin, scope) + this.walk(body, line ? '' : stdin, scope);
    }
    return output;
  }

  private script(script: ParsedScript, stdin: string, scope: Scope): string {
    const walker = script.source === undefined ? this : new Walker(script.source, this.recovers);
    if (script.errors?.some(({ message }) => /nesting|depth/i.test(message))) throw new PastLimit(TOO_DEEP);
    const output = walker.all(script.commands, stdin, scope);
    const error = script.errors?.find(({ message }) => !/here-?doc/i.test(message));
    if (error) scope.state.unlisted ??= 'code that does not parse';
    if (error && this.recovers)
      walker.recover(Math.max(script.pos, walker.source.lastIndexOf('\n', error.pos) + 1), script.end, scope);
    return output;
  }

  /** Another shell may accept what this parser does not, so whatever looks like a command there counts as one. */
  private recover(start: number, end: number, scope: Scope): void {
    const inner = scope.fork();
    scope.state.spend('characters', end - start);
    for (const fragment of this.source.slice(start, end).split(/[\n;&|()`]+/)) {
      const code = fragment.replace(/["']/g, '').replace(KEYWORDS, '');
      new Walker(code, false).walk(parse(code), '', inner);
    }
  }
}

export const interpretBash: Interpreter = (code, stdin, scope) =>
  new Walker(code, true).walk(parse(code), stdin, scope);
