import { defineScript, replaceOutput } from 'hookc';

const HIDDEN = '[hidden: this file holds secrets]';
const NUMBERED = /^(?:\d+[:-]|--\r?$)/;

export default defineScript('after-tool', ({ tool, output }, { subjects }) => {
  const names = subjects.flatMap(({ file }) => file?.quotedAs ?? []);
  const has = (...wanted: string[]): boolean =>
    subjects.some(({ command }) => command?.flags.some((flag) => wanted.includes(flag)));
  const mayCount = tool.kind === 'search' || has('-c', '--count');
  const hasHeadings = has('--heading', '--pretty');
  let underHeading = false;
  const lines = output.split('\n').map((line) => {
    underHeading &&= hasHeadings ? line.trim() !== '' : NUMBERED.test(line);
    if (underHeading) return HIDDEN;
    underHeading = names.includes(line.trimEnd());
    const name = names.find((one) => line.startsWith(`${one}:`) || line.startsWith(`${one}-`));
    if (name === undefined || (mayCount && /^:\d+\s*$/.test(line.slice(name.length)))) return line;
    return `${name}: ${HIDDEN}`;
  });
  const shown = lines.join('\n');
  return shown === output ? undefined : replaceOutput(shown);
});
