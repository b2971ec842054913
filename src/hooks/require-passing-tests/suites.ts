import { folderAround } from 'hookc';
import { testCommand } from './command.ts';
import type { Survey } from './survey.ts';

export interface Options {
  command: string[];
  rounds: number;
}

/** The tests of one package. */
export interface Suite {
  argv: string[];
  folder: string;
  /** The checkout, or the submodule or nested repo in it that holds the package. */
  repo: string;
  checkout: string;
}

/** A checkout's suites, the innermost first. */
export function suitesIn(checkout: string, files: Survey | undefined, { command }: Options): Suite[] {
  if (command.length > 0) return [{ argv: command, folder: checkout, repo: checkout, checkout }];
  const found = (files ? Object.keys(files.fingerprints) : [checkout]).flatMap((folder) => {
    const repo = folderAround(folder, files?.innerRepos ?? []) ?? checkout;
    const detected = testCommand(folder, repo);
    return detected ? { ...detected, folder, repo, checkout } : [];
  });
  const covering = found.filter(({ coversMembers }) => coversMembers);
  const isCovered = (inner: (typeof found)[number]): boolean =>
    covering.some(
      (outer) =>
        outer !== inner &&
        outer.tool === inner.tool &&
        outer.repo === inner.repo &&
        folderAround(inner.folder, [outer.folder]),
    );
  return found.filter((suite) => !isCovered(suite)).sort((a, b) => b.folder.length - a.folder.length);
}
