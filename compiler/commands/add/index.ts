import { type Command, InvalidArgumentError } from 'commander';
import { install } from '../install/index.ts';
import { type ReportOptions, withScopeOptions } from '../install/report.ts';
import { type GivenOption, setHosts, setOptions } from './settings.ts';
import { switchOn } from './switch-on.ts';

type Options = ReportOptions & { hosts?: string[]; option?: GivenOption[] };

function collectOption(text: string, earlier: GivenOption[] = []): GivenOption[] {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  return [...earlier, [name, value]];
}

const collectHosts = (text: string, earlier: string[] = []): string[] => [
  ...new Set([...earlier, ...text.split(',').map((host) => host.trim())]),
];

async function add(wanted: string[], options: Options): Promise<void> {
  await install(options, (file) => {
    const added = [...new Set(wanted)].map((one) => switchOn(file, one, options.user ?? false));
    const names = added.map(({ name }) => name);
    if (options.hosts) setHosts(file, names, options.hosts);
    for (const name of names) setOptions(file, name, options.option ?? []);
    return added.flatMap(({ copies }) => copies);
  });
}

export function define(command: Command): void {
  command
    .argument('<name...>', "a bundled hook's name (see: hookc list), or a path to a hook folder")
    .option('--hosts <names>', 'install these hooks only for these hosts, separated by commas', collectHosts)
    .option('--option <name=value>', "set one of the hook's options; repeat it for each item of a list", collectOption);
  withScopeOptions(command).action(add);
}
