import { defineScript } from 'hookc';
import { discardedBy, ignoreTest } from './git.ts';
import { keep, type Options } from './keep.ts';
import { Originals } from './originals.ts';

export default defineScript<'before-tool', Options>('before-tool', async ({ root }, context) => {
  const { subjects, options } = context;
  const originals = new Originals(root, options.skipFolders, ignoreTest(context));
  for (const { file } of subjects) if (file) await originals.add(file);
  for (const command of new Set(subjects.flatMap((subject) => subject.command ?? []))) {
    for (const path of await discardedBy(command, root, context))
      await originals.add({ access: 'write', path, removed: true, recursive: true });
  }
  return keep(originals, context);
});
