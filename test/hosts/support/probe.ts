import { cpSync } from 'node:fs';
import { codec as copilot } from '../../../compiler/hosts/copilot/codec.ts';
import { EVENT_NAMES } from '../../../compiler/model/event.ts';
import { Repo } from '../../support/repo.ts';
import { hookc } from './sandbox.ts';

export const WORDS = 'words-of-the-probe';

/** Logs every event. With PROBE="<host's event> <effect>", or "* tell", it also answers. */
const SCRIPT = `
import { appendFileSync } from 'node:fs';
import { approve, ask, context, deny, replaceOutput, rewrite, tell } from 'hookc';

export default (event) => {
  const { name, ok, tool, agent, raw } = event;
  // Copilot's payloads do not name their event. Only that of a failed call has an error.
  const hostEvent = raw.hook_event_name ?? Object.keys(${JSON.stringify(copilot.capabilities)}[name])[raw.error ? 1 : 0];
  appendFileSync(event.root + '/events.log', JSON.stringify({ name, hostEvent, ok, tool: tool?.kind, inSubagent: !!agent }) + '\\n');
  const [wanted, effect] = (process.env.PROBE ?? '').split(' ');
  if (event.continued || ![hostEvent, '*'].includes(wanted)) return;
  if (effect === 'tell') return process.env.TELL_ON.split(' ').includes(hostEvent) ? tell('told-on-' + hostEvent + '.') : undefined;
  if (effect === 'rewrite') return rewrite(tool.kind === 'shell' ? { command: 'touch rewritten' } : { content: 'rewritten\\n' });
  return { approve, ask, context, deny, 'replace-output': replaceOutput }[effect]('${WORDS}');
};`;

let built: Repo;

/** A fresh repo with one compiled hook that listens to every portable event. */
export function repoWithProbe(host, files = {}) {
  built ??= hookc(
    new Repo({
      'src/hooks/probe/probe.js': SCRIPT,
      'src/hooks/probe/hook.yaml': JSON.stringify({
        name: 'probe',
        description: 'Answers as it is told to.',
        rules: [{ id: 'all', event: EVENT_NAMES, script: 'probe.js' }],
      }),
    }),
    'build',
  );
  const repo = new Repo(files);
  cpSync(built.path(`dist/${host}`), repo.root, { recursive: true });
  return repo;
}
