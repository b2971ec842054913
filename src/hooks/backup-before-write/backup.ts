import { defineScript } from 'hookc';
import { keep, type Options } from './keep.ts';
import { Originals } from './originals.ts';

export default defineScript<'before-tool', Options>('before-tool', (event, context) => {
  const originals = new Originals(event.root, context.options.skipFolders);
  for (const { file } of context.subjects) if (file) originals.add(file);
  return keep(originals, context);
});
