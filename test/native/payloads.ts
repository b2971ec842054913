import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as claude from '../../compiler/hosts/claude/events.ts';
import * as codex from '../../compiler/hosts/codex/events.ts';
import * as copilot from '../../compiler/hosts/copilot/events.ts';

export const TABLES = { claude, codex, copilot };

const FOLDER = join(import.meta.dirname, '../fixtures/payloads');

/** Each captured payload of a stable event, in the spelling that hookc registers. */
export const PAYLOADS = Object.entries(TABLES).flatMap(([host, { EVENTS }]) =>
  readdirSync(join(FOLDER, host))
    .map((file) => ({ host, file, event: file.replace(/^camel\./, '').split('.')[0] }))
    .filter(({ event }) => event in EVENTS)
    .map((found) => ({ ...found, payload: JSON.parse(readFileSync(join(FOLDER, host, found.file), 'utf8')) })),
);
