import { writeFileSync } from 'node:fs';
import { type TextDecision, tell } from '../model/decisions.ts';
import type { ScriptContext } from './script.ts';

/** Tells the user once per repo and `topic`, which is a file name. Where that cannot be remembered, every time. */
export function tellOnce(
  context: Pick<ScriptContext, 'state'>,
  topic: string,
  text: string,
): TextDecision<'tell'> | undefined {
  try {
    writeFileSync(`${context.state}/told-${topic}`, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST' && syscall === 'open') return undefined;
  }
  return tell(text);
}
