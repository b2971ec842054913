import { spawnSync } from 'node:child_process';
import { dispatch } from '../../compiler/engine/dispatch.ts';
import { analyseShell } from '../../compiler/engine/shell/index.ts';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { HOST_EVENTS } from '../support/payloads.ts';
import { optionalProgram } from '../support/programs.ts';

export const SHELLS = ['dash', 'bash', 'zsh'].map(optionalProgram).filter(Boolean);

const FOLDERS = { claude: '.claude', codex: '.codex', copilot: '.github' };

/** What the installed launcher does with each payload: `now`, `later` or `skip`. A function stands in for Node. */
export function launch(repo, host, shell, payloads, event = 'before-tool') {
  repo.write(Object.fromEntries(payloads.map((payload, index) => [`../payloads/${index}`, payload])));
  const [, args, where] = repo.spawning(host, repo.handlers(host, HOST_EVENTS[event][host])[0]);
  const script = `exec 6>&1; node() { echo "now $i"; echo "later $i" >&6; }; i=0
    while [ $i -lt ${payloads.length} ]; do (eval "$1") <"../payloads/$i"; i=$((i + 1)); done`;
  const { stdout, stderr } = spawnSync(shell, ['-c', script, 'sh', args.at(-1)], { ...where, encoding: 'utf8' });
  if (stderr) throw new Error(stderr);
  const lines = new Set(stdout.split('\n'));
  return payloads.map((_, index) => ['now', 'later'].find((when) => lines.has(`${when} ${index}`)) ?? 'skip');
}

function parsed(payload) {
  try {
    return JSON.parse(payload);
  } catch (error) {
    return error;
  }
}

/** What the runtime would need for each payload. A rule that applies needs it, whatever it then decides. */
export async function needs(repo, host, payloads) {
  const folder = repo.path(`${FOLDERS[host]}/hooks/hookc`);
  const plan = JSON.parse(repo.read(`${folder}/${host}.${HOST_EVENTS['before-tool'][host]}.plan`));
  const services = { analyseShell, perform: async () => [], spendRound: () => true };
  const { codec } = HOSTS.find(({ name }) => name === host);
  process.env.HOME = repo.home;
  const results = [];
  for (const payload of payloads) {
    const { findings, observers } = await dispatch({ plan, codec, services, folder }, parsed(payload));
    results.push(findings.length > 0 ? 'now' : observers().length > 0 ? 'later' : 'skip');
  }
  return results;
}

/** The payloads on which the pre-check does less than the runtime needs. */
export function unsound(payloads, done, needed) {
  const rank = (when) => ['skip', 'later', 'now'].indexOf(when);
  return payloads.filter((_, index) => rank(done[index]) < rank(needed[index]));
}
