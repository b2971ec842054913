// What hookc 0.1.0 left on disk. Its manifests have format 1.
import { rmSync } from 'node:fs';
import { attempt } from '../support/probe.ts';
import { type RecordFile, UNVERSIONED } from '../support/record.ts';
import { stateFolderIn } from '../support/state.ts';

/** Matches the runtime's files and the scripts' bundles, by their paths in a generated folder. */
export const formatOneFiles = (host: string): RegExp =>
  new RegExp(
    String.raw`^(?:(?:run|shell|${host}|\w+-protocol)\.cjs|${host}\.\w+\.(?:plan|sh)|NOTICE\.txt|\.prettierrc|.+/.+\.script\.cjs(?:\.NOTICE\.txt)?)$`,
  );

export const isFormatOneInstall = ({ sides }: RecordFile, ownedFiles: string[]): boolean =>
  sides.length > 0
    ? sides.some(({ format }) => format === UNVERSIONED.format)
    : ownedFiles.some((path) => path.endsWith('/run.cjs'));

/** A repo that is still on 0.1.0 makes the cache again by itself. */
export const removeCodeCache = (): void =>
  attempt(() => rmSync(`${stateFolderIn(process.env)}/code-cache`, { recursive: true, force: true }));
