import { HOST_NAMES, HOSTS, hostsNamed } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { effectsOf, hostEventsFor } from '../../model/codec.ts';
import { honouredAs } from '../../model/decisions.ts';
import { EVENT_NAMES } from '../../model/event.ts';
import type { Action } from '../../model/policy.ts';
import { didYouMean, nearest } from '../../support/suggest.ts';
import type { Reporter } from './reporter.ts';

/** The hook's hosts that a rule or a test is for. */
export const hostsOf = ({ hosts }: { hosts?: string | string[] }, { hook }: Reporter): Host[] =>
  hostsNamed(hosts).filter((host) => hostsNamed(hook.spec.hosts).includes(host));

/** The hook is for this host, but the project does not use it, so nothing about it is checked. */
export const isUnused = (name: string, { hook }: Reporter): boolean =>
  hostsNamed(hook.spec.hosts).some((host) => host.name === name && !hook.hosts.includes(host));

export function checkNativeName(event: string, listed: Host[], reporter: Reporter): void {
  const [prefix = '', name = '', ...rest] = event.split(':');
  const host = HOSTS.find((one) => one.name === prefix);
  if (!host) {
    reporter.error('unknown-event', `"${prefix}" is not a host`, didYouMean(prefix, HOST_NAMES));
    return;
  }
  const { eventNames } = host.codec.native;
  if (!listed.includes(host)) {
    reporter.error(
      'host-not-listed',
      `${event} would never fire, since ${prefix} is not among the hosts`,
      `add ${prefix} to hosts`,
    );
  } else if (isUnused(prefix, reporter) || (eventNames.includes(name) && rest.length === 0)) return;
  else if (nearest(name, eventNames) || !/^[A-Za-z]+$/.test(name) || rest.length > 0) {
    reporter.error(
      'unknown-event',
      `${host.title} has no event "${name}"`,
      didYouMean(
        event,
        eventNames.map((own) => `${prefix}:${own}`),
      ),
    );
  } else {
    reporter.warn(
      'unknown-event',
      `hookc does not know ${event}, and passes it through`,
      `make sure that your ${host.title} has this event`,
    );
  }
}

const NEEDED_EFFECT = { require: 'deny', 'context-run': 'context' } as const;

/** A host must honour a rule's action, or a stricter one. Otherwise the build fails. */
export function checkSupport(host: Host, event: string, action: Action, reporter: Reporter): void {
  const [hostEvent] = hostEventsFor(host.codec, event);
  if (!hostEvent || action.kind === 'run' || action.kind === 'script' || action.kind === 'protocol') return;
  const wanted = action.kind === 'require' || action.kind === 'context-run' ? NEEDED_EFFECT[action.kind] : action.kind;
  const honoured = honouredAs(wanted, event, effectsOf(host.codec, event, hostEvent));
  if (honoured === wanted) return;
  if (honoured) {
    const message = `${host.title} cannot ${wanted}, so there this rule will ${honoured}`;
    reporter.report({
      severity: 'note',
      code: 'stricter-equivalent',
      message,
      fix: "to leave that host out, set the rule's hosts",
    });
    return;
  }
  const honours = (one: Host, name: string): boolean =>
    hostEventsFor(one.codec, name)
      .slice(0, 1)
      .some((own) => honouredAs(wanted, name, effectsOf(one.codec, name, own)));
  const hosts = HOSTS.filter((one) => honours(one, event));
  const events = EVENT_NAMES.filter((name) => honours(host, name));
  const effects = effectsOf(host.codec, event, hostEvent).filter((effect) =>
    ['deny', 'context', 'tell'].includes(effect),
  );
  const waysOut = [
    ...(hosts.length > 0 ? [`limit the rule with hosts: [${hosts.map(({ name }) => name).join(', ')}]`] : []),
    `use another action (${[...effects, 'run'].join(', ')})`,
    `use another event (${events.join(', ')})`,
  ];
  reporter.error('unsupported-action', `${host.title} cannot honour ${wanted} on ${event}`, waysOut.join(', or '));
}
