// Reads how a repo's formatter wants JSON and YAML laid out. No config is run, and one that cannot be read says nothing.
import { basename, dirname, join, resolve } from 'node:path';
import parseIni from 'ini-simple-parser';
import { parse as parseJsonc } from 'jsonc-parser';
import picomatch from 'picomatch';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { asList, isObject, type JsonObject, withoutUndefined } from '../model/values.ts';
import { currentText } from '../support/edits.ts';
import { objectAt, objectOr, objectsIn, parseObject, stringsIn } from '../support/json.ts';
import { type CodeStyle, DEFAULT_LAYOUT, indentationOf } from '../support/json-layout.ts';
import { foldersUpTo, relativePath } from '../support/paths.ts';
import { attempt, namesIn } from '../support/probe.ts';

type Settings = Partial<CodeStyle>;

const PRETTIER_CONFIG = /^(?:\.prettierrc(?:\.(?:json5?|ya?ml|toml|[cm]?[jt]s))?|prettier\.config\.[cm]?[jt]s)$/;
const BIOME_CONFIG = /^\.?biome\.jsonc?$/;
const LINE_ENDS: Record<string, string> = { lf: '\n', crlf: '\r\n' };

const positive = (value: unknown): number | undefined => (Number(value) > 0 ? Number(value) : undefined);

const settings = (style: unknown, indent: unknown, width: unknown, lineEnd: unknown): Settings =>
  withoutUndefined({
    useTabs: style === undefined ? undefined : style === true || style === 'tab',
    indentWidth: positive(indent),
    lineWidth: positive(width),
    lineEnd: LINE_ENDS[String(lineEnd)],
  });

/** A glob without a slash matches at any depth. */
function matches(globs: unknown, folder: string, file: string): boolean {
  const isMatch = (glob: string): boolean =>
    picomatch.isMatch(glob.includes('/') ? relativePath(folder, file) : basename(file), glob.replace(/^\//, ''), {
      dot: true,
    });
  const last = stringsIn(globs).findLast((glob) => glob.length > 0 && isMatch(glob.replace(/^!+(?=.)/, '')));
  return last !== undefined && !last.startsWith('!');
}

/** `folders` go upward from the file. */
function editorConfig(folders: string[], file: string): Settings {
  let found: JsonObject = {};
  for (const folder of folders) {
    const { root, ...sections } = attempt(() => parseIni(currentText(join(folder, '.editorconfig')) ?? '')) ?? {};
    const applying = Object.entries(sections).filter(([glob]) => matches(glob, folder, file));
    found = Object.assign({}, ...applying.map(([, section]) => objectOr(section)), found);
    if (String(root) === 'true') break;
  }
  const { indent_style: style, indent_size: size, tab_width: tab, max_line_length: width, end_of_line: end } = found;
  return settings(style, style === 'tab' ? (tab ?? size) : (positive(size) ?? tab), width, end);
}

/** A plain object literal in JavaScript or JSON5 is also YAML, once its comments are gone. */
function readPrettierConfig(path: string): unknown {
  const text = currentText(path) ?? '';
  if (path.endsWith('.toml')) return parseToml(text);
  const code = text.replace(/(?<=^|\s)(?:\/\/.*|\/\*[\s\S]*?\*\/)/g, '');
  const literal = /(?:^\s*|[=(]\s*|default\s+)(\{[\s\S]*\})/.exec(code)?.[1];
  return parseYaml(literal?.replace(/^\s+/gm, ' ').replace(/^ *\.\.\..*/gm, '') ?? text, { logLevel: 'silent' });
}

function prettier(folders: string[], file: string): Settings | undefined {
  for (const folder of folders) {
    const name = namesIn(folder).find((one) => PRETTIER_CONFIG.test(one));
    const inPackage = parseObject(currentText(join(folder, 'package.json')) ?? '')?.prettier;
    if (!inPackage && !name) continue;
    const config = objectOr(inPackage ?? attempt(() => readPrettierConfig(join(folder, String(name)))));
    const overrides = objectsIn(config.overrides).filter(
      ({ files, excludeFiles }) => matches(files, folder, file) && !matches(excludeFiles, folder, file),
    );
    const options = Object.assign({}, config, ...overrides.map((override) => objectOr(override.options)));
    return settings(options.useTabs, options.tabWidth, options.printWidth, options.endOfLine);
  }
  return undefined;
}

/** Undefined unless Biome formats JSON here. */
function biome(root: string, file: string, fromEditorConfig: Settings): Settings | undefined {
  const name = namesIn(root).find((one) => BIOME_CONFIG.test(one));
  if (!name) return undefined;
  const read = (path: string): JsonObject => objectOr(parseJsonc(currentText(resolve(root, path)) ?? ''));
  const configs = [...stringsIn(read(name).extends), name].map(read);
  const overrides = configs
    .flatMap((config) => asList(config.overrides).filter(isObject))
    .filter(({ includes, include }) => matches(includes ?? include, root, file));
  const options = Object.assign(
    {},
    ...configs.map((config) => objectAt(config, 'formatter')),
    ...configs.map((config) => objectAt(config, 'json', 'formatter')),
    ...overrides.flatMap((override) => [objectAt(override, 'formatter'), objectAt(override, 'json', 'formatter')]),
  );
  if (options.enabled === false) return undefined;
  return {
    useTabs: true,
    ...(options.useEditorconfig === true && fromEditorConfig),
    ...settings(options.indentStyle, options.indentWidth, options.lineWidth, options.lineEnding),
  };
}

/**
 * The layout for a file under `root`. Where no config names JSON's indentation, as with a shared config that would
 * have to be run, the file's present one serves, and then that of package.json.
 */
export function layoutFor(root: string, file: string): CodeStyle {
  const folders = relativePath(root, file).startsWith('../') ? [] : foldersUpTo(dirname(file), root);
  const edited = editorConfig(folders, file);
  const configured = (file.endsWith('.json') ? biome(root, file, edited) : undefined) ?? {
    ...edited,
    ...prettier(folders, file),
  };
  const isIndented = 'useTabs' in configured || 'indentWidth' in configured;
  const examples = isIndented || !file.endsWith('.json') ? [] : [join(root, 'package.json'), file];
  return Object.assign(
    {},
    DEFAULT_LAYOUT,
    ...examples.map((path) => indentationOf(currentText(path) ?? '')),
    configured,
  );
}
