import { parse } from 'yaml';
import type { OptionSpec } from '../../build/schema/hook.ts';
import { HOST_NAMES, hostsNamed } from '../../hosts/index.ts';
import type { ProjectFile } from '../../install/project-file.ts';
import { Refusal } from '../../model/diagnostic.ts';
import { groupBy } from '../../support/groups.ts';
import { listed } from '../../support/text.ts';

/** An option as typed on the command line. */
export type GivenOption = [name: string, text: string];

const SCALAR = /^(?:true|false|-?\d+(?:\.\d+)?)$/;
const COMMA_OUTSIDE_BRACKETS = /,(?![^{[(]*[}\])])/;

/** What is not YAML of the option's type, such as a glob, is plain text. */
function typedValue([name, text]: GivenOption, type: OptionSpec['type'] | undefined): unknown {
  const isStructured = SCALAR.test(text) || (type === 'object' ? /^\{/ : /^\[.*\]$/s).test(text);
  try {
    return isStructured && type !== 'string' ? parse(text) : text;
  } catch {
    throw new Refusal(`the value of ${name} is not valid YAML; quote list items, as in ['*.lock']`);
  }
}

/** A comma may be part of a glob, a pattern or an argument, so it is never taken for a separator. */
function refuseCommas(name: string, value: unknown): void {
  const items = typeof value === 'string' ? value.split(COMMA_OUTSIDE_BRACKETS) : [];
  if (items.length < 2) return;
  const repeated = items.map((item) => `--option '${name}=${item.trim()}'`).join(' ');
  throw new Refusal(`${name} is a list; write ${repeated}, or for one item, --option '${name}=["${value}"]'`);
}

/** The repeats of a list option add up. */
export function setOptions(file: ProjectFile, hook: string, given: GivenOption[]): void {
  if (given.length === 0) return;
  const declared = file.load().hooks.find(({ name }) => name === hook)?.spec.options ?? {};
  for (const [name, repeats] of groupBy(given, ([key]) => key)) {
    const type = declared[name]?.type;
    const values = repeats.map((option) => typedValue(option, type));
    const isList = type === 'array' || type === 'command';
    if (isList) for (const value of type === 'array' ? values : values.slice(0, 1)) refuseCommas(name, value);
    file.set(['hooks', hook, 'options', name], isList ? values.flat() : values.at(-1));
  }
}

/** Limits these hooks, and no other. Where they are the only ones, that is the repo's choice of hosts. */
export function setHosts(file: ProjectFile, added: string[], hosts: string[]): void {
  const { hooks, spec } = file.load();
  if (hooks.every(({ name }) => added.includes(name))) {
    file.set(['hosts'], hosts);
    for (const keys of added.map((name) => ['hooks', name, 'hosts'])) if (file.has(keys)) file.set(keys, undefined);
    return;
  }
  const chosen = hostsNamed(spec.hosts).map(({ name }) => name);
  const lacking = HOST_NAMES.filter((host) => hosts.includes(host) && !chosen.includes(host));
  if (lacking.length > 0) {
    throw new Refusal(`hosts in hookc.yaml leaves out ${listed(lacking)} for every hook; change that first`);
  }
  for (const name of added) file.set(['hooks', name, 'hosts'], hosts);
}
