import Type from 'typebox';
import { HOST_NAMES, HOSTS } from '../../hosts/index.ts';
import { EVENT_NAMES } from '../../model/event.ts';
import { MODES } from '../../model/policy.ts';
import { choice, oneOrMany } from '../../support/schema.ts';

export const header = {
  $schema: Type.String({ description: 'For editors. hookc ignores it.' }),
  version: Type.Unsafe<1>({ description: 'The version of this file format. Default: 1.', enum: [1] }),
};

export const hosts = (description: string) => oneOrMany(choice(HOST_NAMES), description);

export const mode = choice(
  MODES,
  '`block` (default) enforces. `warn` turns deny and ask into warnings. `observe` only logs, and skips `run`.',
);

export const onError = choice(
  ['allow', 'deny'],
  'What a crash, a timeout or a bad payload means. Default: `allow`. `deny` never applies where it could loop.',
);

export const timeout = Type.Number({
  description: 'Seconds that a script or command may take. Default: 10.',
  exclusiveMinimum: 0,
});

export const eventName = Type.Unsafe<string>({
  type: 'string',
  examples: [
    ...EVENT_NAMES,
    ...HOSTS.flatMap(({ name, codec }) => codec.native.eventNames.map((own) => `${name}:${own}`)),
  ],
  if: { pattern: ':' },
  else: { enum: EVENT_NAMES },
});
