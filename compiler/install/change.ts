import { join } from 'node:path';
import type { OutputFile } from '../model/output.ts';

/** One file to write or delete. */
export interface Change {
  /** Absolute. */
  path: string;
  /** Absent when there is no such file yet. */
  before?: string | Uint8Array;
  /** Absent to delete the file. */
  after?: string | Uint8Array;
  executable?: boolean;
  /**
   * A `shared` or `personal` file also holds the user's work, so its links, mode and owner are kept.
   * What is `personal` belongs to one clone. A `record` says what hookc owns.
   */
  kind: 'generated' | 'shared' | 'personal' | 'record';
}

/** All that one run does to one scope. */
export interface ChangeSet {
  /** Records that cover both the old and the new state. Written first, so that a killed run can be completed. */
  interim: Change[];
  /** In an order that never leaves a handler without its files. */
  changes: Change[];
  /** Absolute paths of folders to remove if they end up empty. */
  folders: string[];
  /** Absolute paths of the caches that interpreters may have left in those folders. */
  caches?: string[];
}

/** No change when the text stays the same. */
export const textChange = (
  kind: Change['kind'],
  path: string,
  before: string | undefined,
  after: string | undefined,
): Change[] => (before === after ? [] : [{ kind, path, before, after }]);

/** Writes these files into a folder that has none of them yet. */
export const creations = (folder: string, files: OutputFile[]): Change[] =>
  files.map(({ path, content, executable }) => ({
    kind: 'generated',
    path: join(folder, path),
    after: content,
    executable,
  }));

export const operationOf = ({ before, after }: Change): 'create' | 'update' | 'delete' =>
  after === undefined ? 'delete' : before === undefined ? 'create' : 'update';
