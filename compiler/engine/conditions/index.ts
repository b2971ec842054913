import { command } from './command.ts';
import type { ConditionType } from './condition.ts';
import { content } from './content.ts';
import { read, write } from './file.ts';
import { match } from './match.ts';
import { prompt } from './prompt.ts';
import { tool } from './tool.ts';

/** By key, in the order in which they are documented and judged. */
export const CONDITIONS: Record<string, ConditionType> = { tool, command, read, write, content, prompt, match };
