import { distance } from 'fastest-levenshtein';
import { isObject, type JsonObject } from '../../../model/values.ts';
import type { JsonPath } from '../../../support/parse-json.ts';
import { didYouMean, nearest } from '../../../support/suggest.ts';
import type { FieldTable } from './fields.ts';
import type { ConfigFinding, ConfigFormat } from './format.ts';
import { schemaOf } from './schema.ts';
import { type ConfigSpec, type Flaw, type Loss, neverRuns, oddity } from './spec.ts';

/** Keys that people add as notes, which no host reads. */
const NOTE_KEY = /^(?:name|id|description|comment|[_$/].*)$/;

const placed = (path: JsonPath, flaws: Flaw[]): ConfigFinding[] =>
  flaws.map(({ key, ...finding }) => ({ ...finding, path: key ? [...path, key] : path }));

function malformed({ product }: ConfigSpec, loses: Loss, code: string, key: string, fault: string, fix: string): Flaw {
  const lost = loses === 'file' ? 'this whole file' : 'this entry';
  return { ...neverRuns(code, key, `${fault}, so ${product} ignores ${lost}`, fix), loses };
}

function fieldFlaws(spec: ConfigSpec, loses: Loss, fields: FieldTable, object: JsonObject): Flaw[] {
  return Object.entries(fields).flatMap(([key, { kind, required }]) => {
    if (object[key] === undefined) {
      return required ? malformed(spec, loses, 'missing-field', key, `${key} is missing`, `add "${key}"`) : [];
    }
    if (kind.accepts(object[key])) return [];
    return malformed(spec, loses, 'invalid-field', key, `${key} has a wrong value`, `make it ${kind.wording}`);
  });
}

function strayKeys(spec: ConfigSpec, known: string[], object: JsonObject): Flaw[] {
  return Object.keys(object)
    .filter((key) => !known.includes(key) && !NOTE_KEY.test(key))
    .map((key) => {
      const advice =
        key === 'matcher'
          ? 'move it up, beside "hooks"'
          : Object.hasOwn(spec.foreignKeys, key) && spec.foreignKeys[key];
      if (advice)
        return { ...oddity('ignored-key', key, `${spec.product} ignores ${key} here`, advice), severity: 'error' };
      const fix = nearest(key, known) ? didYouMean(key, known) : 'remove it, unless a newer version reads it';
      return oddity('unknown-key', key, `${key} is not a key that ${spec.product} is known to read here`, fix);
    });
}

function handlerFlaws(spec: ConfigSpec, event: string, holder: JsonObject, handler: unknown): Flaw[] {
  const loses = spec.lossFor(event, 'entry');
  if (!isObject(handler))
    return [
      malformed(
        spec,
        loses,
        'invalid-entry',
        '',
        'a hook must be an object',
        'write { "type": "command", "command": "..." }',
      ),
    ];
  const type = handler.type === undefined ? spec.defaultType : handler.type;
  const types = Object.keys(spec.handlers);
  const fields = typeof type === 'string' && types.includes(type) && spec.handlers[type];
  if (!fields) {
    const fault = type === undefined ? 'type is missing' : `${JSON.stringify(type)} is not a type of hook`;
    return [malformed(spec, loses, 'unknown-handler-type', 'type', fault, didYouMean(String(type ?? ''), types))];
  }
  const faults = fieldFlaws(spec, loses, fields, handler);
  const matcher = typeof holder.matcher === 'string' ? holder.matcher : undefined;
  return [
    ...(faults.length > 0 ? faults : spec.checkHandler({ event, matcher, handler })),
    ...strayKeys(spec, ['type', ...Object.keys(fields), ...(holder === handler ? ['matcher'] : [])], handler),
  ];
}

function entryFindings(spec: ConfigSpec, event: string, entry: unknown, path: JsonPath): ConfigFinding[] {
  const loses = spec.lossFor(event, 'entry');
  const nest = 'write { "hooks": [{ "type": "command", "command": "..." }] }';
  if (!isObject(entry))
    return placed(path, [malformed(spec, loses, 'invalid-entry', '', 'an entry must be an object', nest)]);
  const own = fieldFlaws(spec, loses, spec.matcher, entry);
  if (typeof entry.matcher === 'string') own.push(...spec.checkMatcher(event, entry.matcher));
  if (entry.hooks === undefined && spec.defaultType)
    return placed(path, [...own, ...handlerFlaws(spec, event, entry, entry)]);
  if (!Array.isArray(entry.hooks)) {
    // A host that drops the file for a wrong value still takes a missing list as an empty one.
    const lost = entry.hooks === undefined && spec.closed ? 'entry' : loses;
    return placed(path, [
      ...own,
      malformed(spec, lost, 'handler-outside-group', 'hooks', 'this entry has no "hooks" list', nest),
    ]);
  }
  return [
    ...placed(path, [...own, ...strayKeys(spec, ['matcher', 'hooks'], entry)]),
    ...entry.hooks.flatMap((handler, index) =>
      placed([...path, 'hooks', index], handlerFlaws(spec, event, entry, handler)),
    ),
  ];
}

/** A slip of the keyboard or another host's spelling is an error. Any other name may be a newer host's event. */
function unknownEvent({ events, product }: ConfigSpec, event: string): Flaw {
  const guess = nearest(event, events);
  const isSlip =
    guess && distance(guess.toLowerCase(), event.toLowerCase().replace(/[-_]/g, '')) <= (event.length < 8 ? 1 : 2);
  const isMiscased = !events.some((known) => /^[a-z]/.test(known)) && /^[a-z]/.test(event);
  const fix = didYouMean(event, events);
  if (isSlip || isMiscased)
    return neverRuns('unknown-event', event, `${product} has no event ${event}, so these hooks never run`, fix);
  const message = `${event} is not a known event of ${product}; unless it is new, these hooks never run`;
  return { ...neverRuns('unknown-event', event, message, fix), severity: 'warning' };
}

function eventFindings(spec: ConfigSpec, event: string, entries: unknown): ConfigFinding[] {
  if (NOTE_KEY.test(event)) return [];
  if (!spec.events.includes(event)) return placed(['hooks'], [unknownEvent(spec, event)]);
  if (Array.isArray(entries))
    return entries.flatMap((entry, index) => entryFindings(spec, event, entry, ['hooks', event, index]));
  return placed(
    ['hooks'],
    [
      malformed(
        spec,
        spec.lossFor(event, 'event'),
        'invalid-entry',
        event,
        `${event} is not a list`,
        'put its entries in [ ]',
      ),
    ],
  );
}

function topLevelFlaws(spec: ConfigSpec, config: JsonObject): Flaw[] {
  const known = [...Object.keys(spec.file), 'hooks'];
  const strays = Object.keys(config).filter((key) => !known.includes(key));
  return strays.flatMap((key) => {
    if (spec.events.includes(key)) {
      const loses = config.hooks === undefined ? 'file' : spec.lossFor(key, 'entry');
      return malformed(
        spec,
        loses,
        'event-outside-hooks',
        key,
        `${key} stands outside "hooks"`,
        'move it into "hooks": { }',
      );
    }
    if (!spec.closed) return [];
    return malformed(
      spec,
      'file',
      'unknown-top-level-key',
      key,
      `${key} is not allowed at the top level`,
      `keep only ${known.join(' and ')}`,
    );
  });
}

function switchedOff({ offSwitch = '', product }: ConfigSpec, config: JsonObject): Flaw[] {
  if (!offSwitch || config[offSwitch] !== true) return [];
  return [
    {
      ...neverRuns('hooks-off', offSwitch, `${offSwitch} keeps ${product} from running these hooks`, 'remove it'),
      loses: 'file',
    },
  ];
}

function check(spec: ConfigSpec, config: unknown): ConfigFinding[] {
  const shape = 'write { "hooks": { "<event>": [...] } }';
  if (!isObject(config))
    return placed([], [malformed(spec, 'file', 'invalid-config', '', 'the config is not an object', shape)]);
  const own = placed(
    [],
    [...fieldFlaws(spec, 'file', spec.file, config), ...topLevelFlaws(spec, config), ...switchedOff(spec, config)],
  );
  const { hooks = {} } = config;
  if (!isObject(hooks))
    return [
      ...own,
      ...placed([], [malformed(spec, 'file', 'invalid-config', 'hooks', 'hooks is not an object', shape)]),
    ];
  return [...own, ...Object.entries(hooks).flatMap(([event, entries]) => eventFindings(spec, event, entries))];
}

export const formatOf = (spec: ConfigSpec): ConfigFormat => ({
  schema: schemaOf(spec),
  check: (config) => check(spec, config),
});
