import { type Command, InvalidArgumentError } from 'commander';
import { parse } from 'yaml';
import { install } from '../../install/run.ts';
import { switchOn } from '../../install/selection.ts';
import { installedSummary, type ReportOptions, reportRun, withScopeOptions } from '../changes.ts';

type Setting = [name: string, value: unknown];
type Options = ReportOptions & { hosts?: string; option?: Setting[] };

/** What is not YAML, such as a glob with a leading `*`, is plain text. */
function collectOption(text: string, earlier: Setting[] = []): Setting[] {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  const isStructured = /^(?:[[{]|(?:true|false|-?\d+(?:\.\d+)?)$)/.test(value);
  try {
    return [...earlier, [name, isStructured ? parse(value) : value]];
  } catch {
    throw new InvalidArgumentError("Its value is not valid YAML; quote list items, as in ['*.lock'].");
  }
}

async function add(wanted: string[], options: Options): Promise<void> {
  const run = await install(options, (file) => {
    if (options.hosts)
      file.set(
        ['hosts'],
        options.hosts.split(',').map((host) => host.trim()),
      );
    return [...new Set(wanted)].flatMap((one) => {
      const { name, copies } = switchOn(file, one, options.user ?? false);
      for (const [key, value] of options.option ?? []) file.set(['hooks', name, 'options', key], value);
      return copies;
    });
  });
  await reportRun(run, options, installedSummary(run, options));
}

export function define(command: Command): void {
  command
    .argument('<name...>', "a bundled hook's name (see: hookc list), or a path to a hook folder")
    .option('--hosts <names>', 'set the hosts in hookc.yaml, separated by commas')
    .option('--option <name=value>', "set one of the hook's options; may be repeated", collectOption);
  withScopeOptions(command).action(add);
}
