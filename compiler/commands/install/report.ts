import { isUtf8 } from 'node:buffer';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { type Change, operationOf } from '../../install/change.ts';
import { PERSONAL_MANIFEST } from '../../install/manifest.ts';
import type { InstallOptions, InstallRun } from '../../install/run.ts';
import { GENERATED_FOLDER } from '../../model/output.ts';
import { groupBy } from '../../support/groups.ts';
import { relativePath } from '../../support/paths.ts';
import { inert, paint, printDiagnostics, printJson } from '../../support/terminal.ts';
import { counted, listed } from '../../support/text.ts';
import { nextSteps } from './next-steps.ts';

export type ReportOptions = InstallOptions & { json?: boolean };

const COLOURS = { create: 'green', update: 'yellow', delete: 'red' } as const;

export const withScopeOptions = (command: Command): Command =>
  command
    .option('--user', 'act on all of your repos instead of this one')
    .option('--dry-run', 'show the changes as a diff, and write nothing')
    .option('--json', 'print the result as JSON');

/** Relative to the repo, or else to the home folder. */
function nameOf(path: string, root: string | undefined): string {
  const within = (folder: string): string => relativePath(folder, path);
  if (root && !within(root).startsWith('../')) return within(root);
  return within(homedir()).startsWith('../') ? path : `~/${within(homedir())}`;
}

/** One line for each file, or with `fold` for each generated folder. */
export function printChanges(changes: Change[], root: string | undefined, fold = true): void {
  const shownAs = ({ path }: Change): string => {
    const name = nameOf(path, root);
    return (fold && GENERATED_FOLDER.exec(name)?.[0]) || name;
  };
  for (const group of groupBy(changes, (change) => `${operationOf(change)} ${shownAs(change)}`).values()) {
    const [first] = group as [Change];
    const action = operationOf(first);
    const name = group.length > 1 ? `${shownAs(first)} (${counted(group.length, 'file')})` : nameOf(first.path, root);
    console.log(
      `  ${paint(COLOURS[action], action)}  ${inert(name)}${first.kind === 'personal' ? ' (this clone only)' : ''}`,
    );
  }
}

export async function printDiffs(changes: Change[], root: string | undefined): Promise<void> {
  for (const change of changes) {
    const diff = await diffOf(change, nameOf(change.path, root));
    console.log(
      diff
        .trimEnd()
        .split(/\r?\n/)
        .map((line) => line.split('\t').map(inert).join('\t'))
        .join('\n'),
    );
  }
}

export const changesAsJson = (changes: Change[], root: string | undefined): object[] =>
  changes.map((change) => ({ path: nameOf(change.path, root), action: operationOf(change) }));

export function printSteps(steps: string[]): void {
  if (steps.length > 0) console.log(`\nNext:\n${steps.map((step) => `  - ${inert(step)}`).join('\n')}`);
}

export function installedSummary({ compiled, file }: InstallRun, { user }: InstallOptions): string {
  const hooks = [...new Set(compiled.map(({ hook }) => hook.name))];
  const hosts = [...new Set(compiled.map(({ host }) => host.title))];
  if (hooks.length === 0) return 'No hooks are on.';
  return `On for ${listed(hosts)}${user ? ` in all of your repos, from ${nameOf(file.path, undefined)}` : ''}: ${listed(hooks)}.`;
}

/** By hook rather than by position, since most come from bundled hooks that the user never opens. */
function printNotes({ diagnostics }: InstallRun): void {
  const notes = diagnostics.filter(({ severity }) => severity === 'note');
  for (const line of new Set(notes.map(({ file, message }) => `${basename(dirname(resolve(file)))}: ${message}`))) {
    console.log(`${paint('cyan', 'note:')} ${inert(line)}`);
  }
}

export async function reportRun(run: InstallRun, options: ReportOptions, summary: string): Promise<void> {
  const { check, dryRun, json, user } = options;
  const root = user ? undefined : run.file.root;
  const changes = [...run.edits, ...run.plans.flatMap((plan) => plan.changes)];
  const hasDrift = Boolean(check) && changes.length > 0;
  const { diagnostics } = run;
  const steps = check ? [] : nextSteps(run);
  if (hasDrift) process.exitCode = 1;
  if (json) return printJson({ ok: !hasDrift, changes: changesAsJson(changes, root), nextSteps: steps, diagnostics });
  printDiagnostics(diagnostics.filter(({ severity }) => severity !== 'note'));
  // A Git folder's own bookkeeping is nothing that the user has to know about.
  const shown = changes.filter(({ kind, path }) => kind !== 'personal' || !path.endsWith(PERSONAL_MANIFEST));
  if (dryRun) await printDiffs(shown, root);
  else printChanges(shown, root, !check);
  if (hasDrift)
    console.log(
      paint('red', `${counted(changes.length, 'file')} out of date; run: hookc install${user ? ' --user' : ''}`),
    );
  else if (changes.length === 0) console.log(`Nothing to change. ${inert(summary)}`);
  else console.log(dryRun ? 'Dry run: nothing was written.' : inert(summary));
  if (changes.length > 0 && !check) printNotes(run);
  if (!dryRun) printSteps(steps);
}

/** A generated file with a longer line is not meant for reading. */
const MAX_SHOWN_LINE = 2000;

/** A unified diff of one change, under the name to show for its file. */
async function diffOf(change: Change, name: string): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const sides = [change.before, change.after].map((content) => Buffer.from(content ?? ''));
  const [before = '', after = ''] = sides.map(String);
  const isReadable =
    sides.every(isUtf8) && `${before}\n${after}`.split('\n').every((line) => line.length <= MAX_SHOWN_LINE);
  const from = change.before === undefined ? '/dev/null' : name;
  const to = change.after === undefined ? '/dev/null' : name;
  if (change.kind === 'generated' && !isReadable) return `--- ${from}\n+++ ${to}\n(generated; not shown)\n`;
  return createTwoFilesPatch(from, to, before, after, undefined, undefined, { headerOptions: FILE_HEADERS_ONLY });
}
