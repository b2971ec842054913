import type { ScriptContext } from 'hookc';

export const logFile = ({ state }: Pick<ScriptContext, 'state'>): string => `${state}/audit.jsonl`;
