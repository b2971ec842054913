import { describe, expect, it } from 'vitest';
import { editYaml } from '../../compiler/install/yaml-text.ts';

const SAVED = {
  clean: (text) => text,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  BOM: (text) => `\uFEFF${text}`,
};

describe.each(Object.entries(SAVED))('hookc.yaml saved %s', (_, saved) => {
  it.each([
    ['hooks:\n    a: {}   # é\n# end\n', 'hooks:\n    a: {}   # é\n    b: {}\n# end\n'],
    [
      'hooks:\n  a:\n    mode: warn\n\n  # later\nsource: x',
      'hooks:\n  a:\n    mode: warn\n  b: {}\n\n  # later\nsource: x',
    ],
    ['hooks: # none yet\nsource: x\n', 'hooks: # none yet\n  b: {}\nsource: x\n'],
    ['\nhooks:\n  a:', '\nhooks:\n  a:\n  b: {}'],
    ['hooks:\n  a: # why\nsource: x\n', 'hooks:\n  a: # why\n  b: {}\nsource: x\n'],
    ['hooks: {a: {}} # flow\n', 'hooks: {a: {}, b: {}} # flow\n'],
    ['hooks:\n  a:\n    path: |\n      x\n', 'hooks:\n  a:\n    path: |\n      x\n  b: {}\n'],
  ])('gains and loses a hook, and nothing else: %j', (before, after) => {
    expect(editYaml(saved(before), ['hooks', 'b'], {})).toBe(saved(after));
    expect(editYaml(saved(after), ['hooks', 'b'], undefined)).toBe(saved(before));
  });

  it.each([
    ['# only a comment\n', '# only a comment\nhooks:\n  b: { enabled: false }\n'],
    ['hosts: [codex]\n', 'hosts: [codex]\nhooks:\n  b: { enabled: false }\n'],
    ['hooks: {} # none\n', 'hooks: # none\n  b: { enabled: false }\n'],
    ['hooks:\n  b: # why\n', 'hooks:\n  b: { enabled: false } # why\n'],
    ['hooks:\n  b:\n    mode: warn\n', 'hooks:\n  b:\n    mode: warn\n    enabled: false\n'],
    ['hooks:\n  b: { enabled: true }\n', 'hooks:\n  b: { enabled: false }\n'],
  ])('gains a nested setting: %j', (before, after) => {
    expect(editYaml(saved(before), ['hooks', 'b', 'enabled'], false)).toBe(saved(after));
  });
});

it('refuses an edit that would reach other keys through an alias', () => {
  const text = 'hooks:\n  a: &same { mode: warn }\n  b: *same\n';
  expect(() => editYaml(text, ['hooks', 'a', 'enabled'], false)).toThrow('by hand');
  expect(() => editYaml(text, ['hooks', 'a'], undefined)).toThrow('by hand');
});
