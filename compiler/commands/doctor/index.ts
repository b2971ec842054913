import type { Command } from 'commander';
import { type Diagnostic, errorsAmong } from '../../model/diagnostic.ts';
import { formatDiagnostic, paint, printJson } from '../../support/terminal.ts';
import { counted } from '../../support/text.ts';
import { diagnose, type HostSummary } from './diagnose.ts';
import { residentLine, residentsFor } from './residents.ts';
import { siteAt } from './site.ts';

function hostLine({ title, found, version, handlers }: HostSummary): string {
  const absence = found ? '' : ' (not on this machine, so its trust was not checked)';
  return `${title}${version ? ` ${version}` : ''}: ${counted(handlers, 'handler')}${absence}`;
}

function verdict(findings: Diagnostic[], hosts: HostSummary[]): string {
  const errors = errorsAmong(findings).length;
  const counts = `${counted(errors, 'error')}, ${counted(findings.length - errors, 'warning')}`;
  if (findings.length > 0) return paint(errors > 0 ? 'red' : 'yellow', counts);
  if (hosts.every(({ handlers }) => handlers === 0)) return 'No hooks are set up here. Start with: hookc add NAME';
  return paint('green', 'No problems found');
}

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const site = siteAt(process.cwd());
  const { hosts, findings } = await diagnose(site);
  const residents = residentsFor(site.root);
  if (findings.length > 0) process.exitCode = 1;
  if (json) return printJson({ ok: findings.length === 0, hosts, residents, findings });
  console.log(
    [...findings.map(formatDiagnostic), ...hosts.map(hostLine), residentLine(residents), verdict(findings, hosts)].join(
      '\n',
    ),
  );
}

export function define(command: Command): void {
  command.option('--json', 'print the result as JSON').action(doctor);
}
