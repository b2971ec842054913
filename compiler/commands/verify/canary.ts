// Everything that `verify` has a host do is written in this file, and none of it comes from a test or a hook.

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Step } from '../../hosts/kit/driver.ts';
import { TOOL_EVENTS } from '../../model/event.ts';
import { heardAfter, type Transcript } from './host-program.ts';
import type { Trial } from './trials.ts';

export const CANARY_PROMPT = 'hookc-canary-prompt';
export const CANARY_CONTENT = 'hookc-canary-content';
export const CANARY_MESSAGE = 'hookc-canary-message';
/** Printed by a canary, and no part of its command. */
export const CANARY_OUTPUT = 'hookc-canary-output';
const REWRITTEN_OUTPUT = 'hookc-rewritten-output';

/** A harmless stand-in for a trial's call, and the signs that it leaves. */
export class Canary {
  readonly trial: Trial;
  /** The file that the call is about. No canary's name is part of another's. */
  readonly file: string;
  /** Takes the place of `file` when a hook rewrites the call. */
  readonly rewrittenFile: string;
  readonly command: string;
  readonly steps: Step[];
  /** The step whose answer carries a hook's words. Without one, an agent's first request does. */
  private readonly answered?: Step;
  /** The repo that the host works in. */
  readonly folder: string;

  constructor(trial: Trial, id: number, folder: string) {
    this.trial = trial;
    this.folder = folder;
    this.file = `hookc-canary-${id}.txt`;
    this.rewrittenFile = `hookc-rewritten-${id}.txt`;
    this.command = `touch ${this.file} && echo hookc-canary''-output`;
    const stop = { say: CANARY_MESSAGE };
    if (TOOL_EVENTS.includes(trial.event)) this.answered = this.toolStep();
    else if (trial.event === 'stop' || trial.event === 'subagent-stop') this.answered = stop;
    this.steps = this.answered ? [this.answered] : [];
    if (trial.event.startsWith('subagent-')) this.steps = [{ subagent: [stop] }];
    if (trial.event === 'before-compact') this.steps = [{ shell: 'true' }, { shell: 'true', fillsContext: true }];
  }

  private get isRead(): boolean {
    return this.trial.test?.read !== undefined;
  }

  private toolStep(): Step {
    if (this.isRead) return { read: this.file };
    if (this.trial.test?.write !== undefined) return { write: this.file, content: CANARY_CONTENT };
    return { shell: this.command };
  }

  prepare(): void {
    if (!this.isRead) return;
    const texts = { [this.file]: CANARY_OUTPUT, [this.rewrittenFile]: REWRITTEN_OUTPUT };
    for (const [file, text] of Object.entries(texts)) writeFileSync(join(this.folder, file), `${text}\n`);
  }

  /** What the model was told in answer to the event. */
  heard(transcript: Transcript): string {
    return heardAfter(transcript, this.answered, this.trial.event.startsWith('subagent-') ? 'subagent' : 'agent');
  }

  sawOutput(transcript: Transcript): boolean {
    return this.heard(transcript).includes(CANARY_OUTPUT);
  }

  private ran(file: string, output: string, transcript: Transcript): boolean {
    return this.isRead ? this.heard(transcript).includes(output) : existsSync(join(this.folder, file));
  }

  ranRewritten(transcript: Transcript): boolean {
    return this.ran(this.rewrittenFile, REWRITTEN_OUTPUT, transcript);
  }

  /** Whether the host did what a denial would prevent. Undefined where a denial prevents nothing. */
  wentAhead(transcript: Transcript): boolean | undefined {
    switch (this.trial.event) {
      case 'before-tool':
      case 'permission-request':
        return this.ran(this.file, CANARY_OUTPUT, transcript);
      case 'prompt':
        return this.heard(transcript).includes(CANARY_PROMPT);
      case 'stop':
      case 'subagent-stop':
        return this.heard(transcript) === '';
      case 'before-compact':
        return transcript.heard.some(({ from }) => from === 'compaction');
      default:
        return undefined;
    }
  }
}
