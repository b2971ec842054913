import { defineScript, deny } from 'hookc';

export default defineScript<'before-tool', { downloaders: string[] }>(
  'before-tool',
  (_event, { subjects, options }) => {
    const downloaders = options.downloaders.map((name) => name.toLowerCase());
    const sources = subjects.flatMap(({ command }) => command?.executesOutputOf ?? []);
    const names = sources.flatMap(({ program, operands }) => [program, `${program} ${operands[0]}`]);
    if (!names.some((name) => downloaders.includes(name.toLowerCase()))) return;
    return deny(
      'This runs a download that nobody has read. Save it to a file and read it before you run it, or install through a package manager.',
    );
  },
);
