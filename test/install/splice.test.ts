import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HookConfig } from '../../compiler/hosts/kit/config/hook-config.ts';
import { updateConfig } from '../../compiler/hosts/kit/config/update.ts';
import { EVENTS, settingsText } from './settings-arbitrary.ts';

const RUNS = { seed: 20270104, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };
const entry = (event, n = 0) => ({ event, entry: { hooks: [{ type: 'command', command: `ours-${n}` }] } });
const wantedEntries = fc
  .uniqueArray(fc.tuple(fc.constantFrom(...EVENTS), fc.nat(2)), { selector: String, maxLength: 4 })
  .map((pairs) => pairs.map(([event, n]) => entry(event, n)));

const parse = (raw = '') => JSON.parse(raw.trim() || '{}');
const handlersIn = (raw) => new HookConfig(parse(raw)).elements;
const isOurs = ({ fields }) => fields.command.startsWith('ours');

/** One run of install on `state`; without `entries`, of uninstall. */
function run(state, entries, { positionalTrust = false, replacements = [] } = {}) {
  const bom = state.raw?.startsWith('\uFEFF') ? '\uFEFF' : '';
  const config = { file: 'settings.json', raw: state.raw, bom, text: state.raw?.slice(bom.length) ?? '' };
  const update = updateConfig(config, {
    format: { product: 'Host', positionalTrust, toleratesBom: true, toleratesDuplicateKeys: true, check: () => [] },
    entries: entries ?? [],
    replacements,
    ownership: state.ownership,
    originals: state.originals ?? [],
    keepsPositions: positionalTrust && entries !== undefined,
    isGenerated: () => false,
  });
  expect(update).not.toBeInstanceOf(Array);
  return update;
}

describe('on generated settings files', () => {
  it('any series of installs and then uninstall is the identity, and installing twice changes nothing', () => {
    const series = fc.array(wantedEntries, { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(settingsText, series, fc.boolean(), (raw, installs, positionalTrust) => {
        let state = { raw };
        for (const entries of installs) {
          state = run(state, entries, { positionalTrust });
          expect(handlersIn(state.raw).filter(isOurs)).toHaveLength(entries.length);
          expect(handlersIn(state.raw).filter((one) => !isOurs(one))).toEqual(handlersIn(raw));
          expect(run(state, entries, { positionalTrust })).toEqual({ ...state, reviews: [] });
        }
        expect(run(state, undefined, { positionalTrust })).toMatchObject({ raw, ownership: undefined });
      }),
      RUNS,
    );
  });

  it('an edit made in between is the only difference after uninstall', () => {
    const edit = (raw) => raw.replaceAll('mine-', 'renamed-').replace(/\{(?=\s*")/, '{"added": [1.0],');
    const hasKeys = settingsText.filter((raw) => raw?.includes('"'));
    fc.assert(
      fc.property(hasKeys, wantedEntries, (raw, entries) => {
        const installed = run({ raw }, entries);
        expect(run({ ...installed, raw: edit(installed.raw) }).raw).toBe(edit(raw));
      }),
      RUNS,
    );
  });

  it("handlers added behind hookc's, in its groups too, survive a reformatted file", () => {
    fc.assert(
      fc.property(settingsText, wantedEntries, fc.boolean(), (raw, entries, intoGroup) => {
        const installed = run({ raw }, entries);
        const edited = parse(installed.raw);
        for (const { event } of entries) {
          const late = { type: 'command', command: 'late' };
          if (intoGroup) edited.hooks[event].at(-1).hooks.push(late);
          else edited.hooks[event].push({ hooks: [late] });
        }
        const editedRaw = JSON.stringify(edited, null, 3);
        const values = (text) =>
          handlersIn(text)
            .filter((one) => !isOurs(one))
            .map(({ fields }) => fields);
        const after = run({ ...installed, raw: editedRaw }).raw;
        expect(values(after)).toEqual(values(editedRaw));
        expect(after).not.toContain('ours-');
      }),
      RUNS,
    );
  });

  it('replaced originals come back byte for byte', () => {
    fc.assert(
      fc.property(settingsText, wantedEntries, fc.nat(), fc.boolean(), (raw, entries, choice, positionalTrust) => {
        const chosen = handlersIn(raw).filter((_, index) => (choice >> index) & 1);
        const replacements = chosen.map(({ event, fingerprint }) => ({ event, fingerprint, runs: 'none' }));
        const installed = run({ raw }, entries, { positionalTrust, replacements });
        const left = handlersIn(installed.raw).map(({ fingerprint }) => fingerprint);
        expect(chosen.filter(({ fingerprint }) => left.includes(fingerprint))).toEqual([]);
        expect(run(installed, entries, { positionalTrust, replacements }).raw).toBe(installed.raw);
        expect(run(installed, undefined, { positionalTrust })).toMatchObject({ raw, originals: [] });
      }),
      RUNS,
    );
  });
});

describe('a shared config', () => {
  it('gets entries in its own layout', () => {
    expect(run({ raw: '{\r\n\t"model": "x"\r\n}' }, [entry('Stop')]).raw).toBe(
      JSON.stringify({ model: 'x', hooks: { Stop: [entry('Stop').entry] } }, null, '\t').replaceAll('\n', '\r\n'),
    );
  });

  it('keeps comments that were added after the install', () => {
    const installed = run({ raw: '{"hooks": {"Stop": [{"hooks": []}]}}' }, [entry('Stop')]);
    const raw = installed.raw.replace('[]},', '[]} /* a, b */, // c, d\n');
    expect(run({ ...installed, raw }).raw).toBe('{"hooks": {"Stop": [{"hooks": []} /* a, b */ // c, d\n]}}');
  });

  it("does not double, or take over, an equal handler of the user's", () => {
    const raw = JSON.stringify({ hooks: { Stop: [entry('Stop').entry] } });
    const installed = run({ raw }, [entry('Stop')]);
    expect([installed.raw, run(installed).raw]).toEqual([raw, raw]);
  });

  it('keeps a vacant slot where trust is positional, reuses it, and names the reviews that uninstall causes', () => {
    const positional = { positionalTrust: true };
    const installed = run({}, [entry('Stop')], positional);
    const edited = parse(installed.raw);
    edited.hooks.Stop.push({ hooks: [{ type: 'command', command: 'mine' }] });
    const removed = run({ ...installed, raw: JSON.stringify(edited) }, [], positional);
    expect(handlersIn(removed.raw)).toMatchObject([{ entryIndex: 1 }]);
    expect(removed.reviews).toEqual([]);
    expect(parse(run(removed, [entry('Stop')], positional).raw)).toEqual(edited);
    expect(run(removed, undefined, positional).reviews).toMatchObject([{ fields: { command: 'mine' }, isOwn: false }]);
  });
});
