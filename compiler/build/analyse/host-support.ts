import { HOST_NAMES, HOSTS, hostsNamed } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { effectsOf, hostEventsFor } from '../../model/codec.ts';
import { honouredAs } from '../../model/decisions.ts';
import { EVENT_NAMES } from '../../model/event.ts';
import type { Action } from '../../model/policy.ts';
import { didYouMean, nearest } from '../../support/suggest.ts';
import type { Scope } from './scope.ts';

/** The hook's hosts that a rule or a test is for. */
export const hostsOf = ({ hosts }: { hosts?: string | string[] }, { hook }: Scope): Host[] =>
  hostsNamed(hosts).filter((host) => hostsNamed(hook.spec.hosts).includes(host));

/** The hook is for this host, but the project does not use it, so nothing about it is checked. */
export const isUnused = (name: string, { hook }: Scope): boolean =>
  hostsNamed(hook.spec.hosts).some((host) => host.name === name && !hook.hosts.includes(host));

export function checkNativeName(event: string, listed: Host[], scope: Scope): void {
  const [prefix = '', name = '', ...rest] = event.split(':');
  const host = HOSTS.find((one) => one.name === prefix);
  if (!host) {
    scope.error('unknown-event', `"${prefix}" is not a host`, didYouMean(prefix, HOST_NAMES));
    return;
  }
  const { eventNames } = host.codec.native;
  if (!listed.includes(host)) {
    scope.error(
      'host-not-listed',
      `${event} would never fire, since ${prefix} is not among the hosts`,
      `add ${prefix} to hosts`,
    );
  } else if (isUnused(prefix, scope) || (eventNames.includes(name) && rest.length === 0)) return;
  else if (nearest(name, eventNames) || !/^[A-Za-z]+$/.test(name) || rest.length > 0) {
    scope.error(
      'unknown-event',
      `${host.title} has no event "${name}"`,
      didYouMean(
        event,
        eventNames.map((own) => `${prefix}:${own}`),
      ),
    );
  } else {
    scope.warn(
      'unknown-event',
      `hookc does not know ${event}, and passes it through`,
      `make sure that your ${host.title} has this event`,
    );
  }
}

const NEEDED_EFFECT = { require: 'deny', 'context-run': 'context' } as const;

/** Nothing is dropped in silence: the host honours the action, or something stricter, or the build fails. */
export function checkSupport(host: Host, event: string, action: Action, scope: Scope): void {
  const [hostEvent] = hostEventsFor(host.codec, event);
  if (!hostEvent || action.kind === 'run' || action.kind === 'script' || action.kind === 'protocol') return;
  const wanted = action.kind === 'require' || action.kind === 'context-run' ? NEEDED_EFFECT[action.kind] : action.kind;
  const honoured = honouredAs(wanted, event, effectsOf(host.codec, event, hostEvent));
  if (honoured === wanted) return;
  if (honoured) {
    const message = `${host.title} cannot ${wanted}, so there this rule will ${honoured}`;
    scope.report({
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
  scope.error('unsupported-action', `${host.title} cannot honour ${wanted} on ${event}`, waysOut.join(', or '));
}
