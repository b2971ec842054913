import { distance } from 'fastest-levenshtein';
import { isObject, type JsonObject, type JsonPath, valueAt } from '../../../model/values.ts';
import { didYouMean, nearest } from '../../../support/suggest.ts';
import type { FieldTable } from './fields.ts';
import { type Handler, handlersOfEntry, NOTE_KEY } from './hook-config.ts';
import { type ConfigFinding, type ConfigSpec, configWarning, type Flaw, type Loss, neverRuns } from './spec.ts';

const SHAPES = {
  config: 'write { "hooks": { "<event>": [...] } }',
  group: 'write { "hooks": [{ "type": "command", "command": "..." }] }',
  handler: 'write { "type": "command", "command": "..." }',
};

const placed = (path: JsonPath, ...flaws: Flaw[]): ConfigFinding[] =>
  flaws.map(({ key, ...finding }) => ({ ...finding, path: key ? [...path, key] : path }));

/** Makes the flaws for which the host drops this much. */
function losing({ product }: ConfigSpec, loses: Loss): typeof neverRuns {
  const lost = loses === 'file' ? 'this whole file' : 'this entry';
  return (code, key, fault, fix) => ({
    ...neverRuns(code, key, `${fault}, so ${product} ignores ${lost}`, fix),
    loses,
  });
}

function fieldFlaws(malformed: typeof neverRuns, fields: FieldTable, object: JsonObject): Flaw[] {
  return Object.entries(fields).flatMap(([key, { kind, required }]) => {
    const value = object[key];
    if (value === undefined)
      return required ? malformed('missing-field', key, `${key} is missing`, `add "${key}"`) : [];
    return kind.accepts(value)
      ? []
      : malformed('invalid-field', key, `${key} has a wrong value`, `make it ${kind.wording}`);
  });
}

function strayKeys({ product, foreignKeys }: ConfigSpec, known: string[], object: JsonObject): Flaw[] {
  const advice = new Map(Object.entries({ ...foreignKeys, matcher: 'move it up, beside "hooks"' }));
  const strays = Object.keys(object).filter((key) => !known.includes(key) && !NOTE_KEY.test(key));
  return strays.map((key) => {
    const instead = advice.get(key);
    if (instead)
      return { ...neverRuns('ignored-key', key, `${product} ignores ${key} here`, instead), loses: 'nothing' };
    const fix = nearest(key, known) ? didYouMean(key, known) : 'remove it, unless a newer version reads it';
    return configWarning('unknown-key', key, `${key} is not a key that ${product} is known to read here`, fix);
  });
}

function handlerFlaws(spec: ConfigSpec, { event, matcher, fields, isSound, group }: Handler): Flaw[] {
  const malformed = losing(spec, spec.lossFor(event, 'entry'));
  if (!isSound) return [malformed('invalid-entry', '', 'a hook must be an object', SHAPES.handler)];
  const { type = spec.isFlat ? 'command' : undefined } = fields;
  const types = Object.keys(spec.handlers);
  const table = typeof type === 'string' && types.includes(type) && spec.handlers[type];
  if (!table) {
    const fault = type === undefined ? 'type is missing' : `${JSON.stringify(type)} is not a type of hook`;
    return [malformed('unknown-handler-type', 'type', fault, didYouMean(String(type ?? ''), types))];
  }
  const faults = fieldFlaws(malformed, table, fields);
  return [
    ...(faults.length > 0 ? faults : spec.checkHandler({ event, matcher, fields })),
    ...strayKeys(spec, ['type', ...Object.keys(table), ...(group ? [] : ['matcher'])], fields),
  ];
}

function entryFindings(spec: ConfigSpec, event: string, entry: unknown, index: number): ConfigFinding[] {
  const path = ['hooks', event, index];
  const malformed = losing(spec, spec.lossFor(event, 'entry'));
  if (!isObject(entry)) return placed(path, malformed('invalid-entry', '', 'an entry must be an object', SHAPES.group));
  const own = fieldFlaws(malformed, { matcher: spec.matcher }, entry);
  if (typeof entry.matcher === 'string') own.push(...spec.checkMatcher(event, entry.matcher));
  if (Array.isArray(entry.hooks)) own.push(...strayKeys(spec, ['matcher', 'hooks'], entry));
  else if (entry.hooks !== undefined || !spec.isFlat) {
    // A host that drops the file for a wrong value still takes a missing list as an empty one.
    const lost = entry.hooks === undefined && spec.closed ? losing(spec, 'entry') : malformed;
    return placed(path, ...own, lost('handler-outside-group', 'hooks', 'this entry has no "hooks" list', SHAPES.group));
  }
  const handlers = handlersOfEntry(event, entry, index);
  return [...placed(path, ...own), ...handlers.flatMap((one) => placed(one.path, ...handlerFlaws(spec, one)))];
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
  if (!spec.events.includes(event)) return placed(['hooks'], unknownEvent(spec, event));
  if (Array.isArray(entries)) return entries.flatMap((entry, index) => entryFindings(spec, event, entry, index));
  const malformed = losing(spec, spec.lossFor(event, 'event'));
  return placed(['hooks'], malformed('invalid-entry', event, `${event} is not a list`, 'put its entries in [ ]'));
}

function* topLevelFlaws(spec: ConfigSpec, config: JsonObject): Iterable<Flaw> {
  const { offSwitch, product } = spec;
  const fatal = losing(spec, 'file');
  yield* fieldFlaws(fatal, spec.file, config);
  const known = [...Object.keys(spec.file), 'hooks'];
  const keepKnown = `keep only ${known.join(' and ')}`;
  for (const key of Object.keys(config).filter((one) => !known.includes(one))) {
    const malformed = config.hooks === undefined ? fatal : losing(spec, spec.lossFor(key, 'entry'));
    if (spec.events.includes(key))
      yield malformed('event-outside-hooks', key, `${key} stands outside "hooks"`, 'move it into "hooks": { }');
    else if (spec.closed)
      yield fatal('unknown-top-level-key', key, `${key} is not allowed at the top level`, keepKnown);
  }
  if (offSwitch && config[offSwitch] === true) {
    const message = `${offSwitch} keeps ${product} from running these hooks`;
    yield { ...neverRuns('hooks-off', offSwitch, message, 'remove it'), loses: 'file' };
  }
}

const wrongSettings = ({ settings }: ConfigSpec, config: JsonObject): ConfigFinding[] =>
  Object.entries(settings).flatMap(([name, kind]): ConfigFinding[] => {
    const value = valueAt(config, name);
    if (value === undefined || kind.accepts(value)) return [];
    const [message, fix] = [`${name} has a wrong value`, `make it ${kind.wording}`];
    return [{ severity: 'error', code: 'invalid-setting', path: name.split('.'), message, fix, loses: 'file' }];
  });

export function checkConfig(spec: ConfigSpec, config: unknown): ConfigFinding[] {
  const fatal = losing(spec, 'file');
  if (!isObject(config)) return placed([], fatal('invalid-config', '', 'the config is not an object', SHAPES.config));
  const { hooks = {} } = config;
  const ofEvents = isObject(hooks)
    ? Object.entries(hooks).flatMap(([event, entries]) => eventFindings(spec, event, entries))
    : placed([], fatal('invalid-config', 'hooks', 'hooks is not an object', SHAPES.config));
  return [...wrongSettings(spec, config), ...placed([], ...topLevelFlaws(spec, config)), ...ofEvents];
}
