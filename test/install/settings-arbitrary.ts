import fc from 'fast-check';

export const EVENTS = ['PreToolUse', 'Stop', 'SessionStart'];

/** JSON as a tree of raw tokens, so that it can hold what JSON.stringify never writes. */
const object = (members) => ({ open: '{', close: '}', members });
const list = (items) => ({ open: '[', close: ']', members: items.map((item) => [undefined, item]) });

const scalar = fc.constantFrom(
  ...[
    'null',
    'true',
    '12345678901234567890123',
    '1.50',
    '1E+3',
    '-0',
    '"héllo 😀"',
    '"\\u00e9\\n"',
    '"a,]}"',
    '"// no"',
  ],
);
const key = fc.constantFrom('model', 'env', 'permissions', '__proto__', 'hooks ', '7', 'constructor');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('value'), { maxLength: 2 }).map(list),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 2 }).map(object),
  ),
}));
const handler = fc.nat(99).map((n) =>
  object([
    ['type', '"command"'],
    ['command', `"./mine-${n}.sh"`],
  ]),
);
const group = fc.array(handler, { maxLength: 3 }).map((handlers) => object([['hooks', list(handlers)]]));
const hooks = fc
  .array(fc.tuple(fc.constantFrom(...EVENTS), fc.array(group, { maxLength: 3 }).map(list)), { maxLength: 3 })
  .map(object);
const settings = fc
  .array(fc.oneof(fc.tuple(key, value), fc.tuple(fc.constant('hooks'), hooks)), { maxLength: 4 })
  .map(object);

function print(node, style, depth) {
  if (typeof node === 'string') return node;
  const gap = (level) => style.odd.next().value ?? (style.indent === null ? '' : `\n${style.indent.repeat(level)}`);
  if (node.members.length === 0) return node.open + (style.odd.next().value ?? '') + node.close;
  const members = node.members.map(
    ([name, inner]) => gap(depth + 1) + (name ? `"${name}"${style.colon}` : '') + print(inner, style, depth + 1),
  );
  return node.open + members.join(style.comma) + gap(depth) + node.close;
}

const style = fc.record({
  indent: fc.constantFrom('  ', '    ', '\t', '', null),
  colon: fc.constantFrom(': ', ':', ' : '),
  comma: fc.constantFrom(',', ',', ' ,'),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  bom: fc.constantFrom('', '', '\uFEFF'),
  tail: fc.constantFrom('\n', '', '\n\n'),
  odd: fc.array(fc.constantFrom(undefined, undefined, '', ' ', '\n', '\n\n   '), { maxLength: 30 }),
});

/** Settings files as people save them; undefined is no file at all. */
export const settingsText = fc.oneof(
  { weight: 1, arbitrary: fc.constantFrom(undefined, '', '\n', '\uFEFF', '{}', '{ }\n') },
  {
    weight: 12,
    arbitrary: fc
      .tuple(settings, style)
      .map(([tree, look]) =>
        (look.bom + print(tree, { ...look, odd: look.odd.values() }, 0) + look.tail).replaceAll('\n', look.lineEnd),
      ),
  },
);
