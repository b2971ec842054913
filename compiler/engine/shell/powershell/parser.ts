import type { AnalysisState } from '../state.ts';

export type Part = string | { variable: string } | { script: Statements };

export type Element = {
  /** No space comes before it. */
  joined: boolean;
} & (
  | { kind: 'word'; parts: Part[]; bare: boolean }
  | { kind: 'group' | 'block' | 'table'; body: Statements; length: number }
  | { kind: 'assign'; name: string; appends: boolean }
  | { kind: 'sign'; text: string }
);

/** The elements of one command or expression. */
export type Elements = Element[];
/** Statements, each a pipeline of stages. */
export type Statements = Elements[][];

const SPACE = /(?:[^\S\n]|`\n)+|#.*/y;
const LINE_BREAK = /\s+/y;
const ASSIGNMENT = /(?:\[[\w.[\]]{1,80}\] ?)?\$([\w:]+)[ \t]*(\+?)=/y;
const KEY = /['"]?([\w-]+)['"]?[ \t]*()=/y;
const SIGN = /[\d*]?>>?(?:&\d)?|[,&<]/y;
const VARIABLE = /\$(?:\{([^}\n]{1,200})\}|((?:\w+:(?=\w))?\w+))/y;
const BARE_TEXT = /[^\s;|&(){},>'"`$]+/y;
const QUOTED_TEXT = /[^"`$]+/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', 0: '' };
const OPENERS: Record<string, 'group' | 'block' | 'table'> = {
  '(': 'group',
  '@(': 'group',
  '{': 'block',
  '@{': 'table',
};

/** Never fails: what is left open or makes no sense is skipped, so the text after it still counts as code. */
export class Parser {
  private readonly source: string;
  private readonly state: AnalysisState;
  private readonly missing = new Set<string>();
  private at = 0;

  constructor(source: string, state: AnalysisState) {
    this.source = source;
    this.state = state;
  }

  script(closer = '', isTable = false): Statements {
    const script: Statements = [];
    let stages: Elements[] = [];
    let stage: Elements = [];
    let joined = false;
    const endStage = (endsStatement: boolean): void => {
      if (stage.length > 0) stages.push(stage);
      stage = [];
      if (!endsStatement || stages.length === 0) return;
      script.push(stages);
      stages = [];
    };
    while (this.at < this.source.length && !(closer && this.skip(closer))) {
      const start = this.at;
      if (this.take(SPACE) || (this.source.startsWith('<#', start) && this.upTo('#>', 2) !== undefined)) joined = false;
      else if (this.take(LINE_BREAK)) {
        const last = stage.at(-1);
        const continues = !last || last.kind === 'assign' || (last.kind === 'sign' && last.text === ',');
        if (!continues && !/[{|]/.test(this.source[this.at] ?? '')) endStage(true);
        joined = false;
      } else if (this.skip(';') || this.skip('&&') || this.skip('||') || this.skip(')') || this.skip('}'))
        endStage(true);
      else if (this.skip('|')) endStage(false);
      else {
        stage.push(this.element(joined && stage.length > 0, stage.length > 0 ? undefined : isTable ? KEY : ASSIGNMENT));
        if (this.at === start) this.at++;
        joined = true;
      }
    }
    endStage(true);
    return script;
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source) ?? undefined;
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private skip(text: string): boolean {
    const found = this.source.startsWith(text, this.at);
    if (found) this.at += text.length;
    return found;
  }

  private find(end: string, from: number): number {
    const index = this.missing.has(end) ? -1 : this.source.indexOf(end, from);
    if (index < 0) this.missing.add(end);
    return index;
  }

  /** The text between an opening mark of this length and `end`, both of which are passed. */
  private upTo(end: string, opening: number): string | undefined {
    const index = this.find(end, this.at + opening);
    if (index < 0) return undefined;
    const text = this.source.slice(this.at + opening, index);
    this.at = index + end.length;
    return text;
  }

  private element(joined: boolean, assignment: RegExp | undefined): Element {
    const start = this.at;
    const assigned = assignment && this.take(assignment);
    if (assigned) return { kind: 'assign', name: assigned[1] as string, appends: assigned[2] === '+', joined };
    const sign = this.take(SIGN);
    if (sign) return { kind: 'sign', text: sign[0], joined };
    const opener = this.take(/@?[({]/y)?.[0];
    if (!opener)
      return {
        kind: 'word',
        bare: !/^@?['"]|^\$/.test(this.source.slice(start, start + 2)),
        parts: this.word(),
        joined,
      };
    const kind = OPENERS[opener] ?? 'group';
    const body = this.state.nested(() => this.script(kind === 'group' ? ')' : '}', kind === 'table'));
    return { kind, body, length: this.at - start, joined };
  }

  private hereString(): Part[] | undefined {
    const start = this.at;
    const quote = this.take(/@(['"])[ \t]*(?=\n)/y)?.[1];
    const text = quote && this.upTo(`\n${quote}@`, 0)?.slice(1);
    if (text !== undefined) return quote === "'" ? [text] : new Parser(text, this.state).quoted(false);
    this.at = start;
    return undefined;
  }

  private word(): Part[] {
    const whole = this.hereString();
    if (whole) return whole;
    const parts: Part[] = [];
    const first = this.source[this.at];
    for (let count = 0; ; count++) {
      const next = this.source[this.at];
      // What follows a leading string or variable with a dot is a member of it.
      if (count === 1 && (first === '"' || first === "'" || (first === '$' && next === '.'))) return parts;
      if (next === "'") parts.push(this.singleQuoted());
      else if (next === '"') {
        this.at++;
        if (this.find('"', this.at) >= 0) for (const part of this.quoted(true)) parts.push(part);
      } else {
        const part = this.source.startsWith('`\n', this.at)
          ? undefined
          : (this.take(BARE_TEXT)?.[0] ?? this.special(false));
        if (part === undefined) return parts;
        parts.push(part);
      }
    }
  }

  private singleQuoted(): string {
    const pieces: string[] = [];
    while (this.source[this.at] === "'") {
      const piece = this.upTo("'", 1);
      if (piece === undefined) this.at++;
      else pieces.push(piece);
    }
    return pieces.join("'");
  }

  private quoted(endsAtQuote: boolean): Part[] {
    const parts: Part[] = [''];
    while (this.at < this.source.length) {
      const part = this.take(QUOTED_TEXT)?.[0] ?? this.special(true);
      if (part !== undefined) parts.push(part);
      else if (this.skip('"') && endsAtQuote && !this.skip('"')) break;
      else parts.push('"');
    }
    return parts;
  }

  /** An escape, a variable or a subexpression. */
  private special(inString: boolean): Part | undefined {
    const escaped = this.take(/`(.?)/sy)?.[1];
    if (escaped !== undefined) return (inString ? ESCAPES[escaped] : undefined) ?? escaped;
    if (this.skip('$(')) return { script: this.state.nested(() => this.script(')')) };
    const variable = this.take(VARIABLE);
    if (variable) return { variable: variable[1] ?? variable[2] ?? '' };
    return this.skip('$') ? '$' : undefined;
  }
}
