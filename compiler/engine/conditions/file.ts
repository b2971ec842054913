import type { ToolKind } from '../../model/event.ts';
import type { FileAccess } from '../../model/subjects.ts';
import { type CompileContext, type ConditionType, defineCondition, type Mistake } from './condition.ts';

const GLOBS =
  'Globs: no slash or a leading `**/` means anywhere, `~/` is home, `/` is the file system root, the rest start at the repo root, and `!` subtracts.';

const MISTAKES: Mistake[] = [
  [/(?:^!?|\/)\.\.(?:\/|$)|^!?\$\{?HOME/, 'start at the repo root, at ~/ or at /'],
  [/^\^|\$$|\.[*+]\\\./, "this is a glob, not a regular expression: write it like '*.env' or 'secrets/**'"],
  [/^[^{(]*(?:, |,\*|\|)/, 'give several globs as a list'],
];

/** To git, a leading slash means the repo's root. A system's own folders are clearly not meant that way. */
const MAYBE_IN_REPO =
  /^\/(?![/*{]|(?:etc|usr|var|home|root|opt|dev|proc|sys|run|boot|sbin|srv|mnt|media|nix|Users|Library|System|Applications|Volumes|private\/(?:etc|var|tmp))(?:\/|$))./;

function compileGlobs(written: string | string[], context: CompileContext): string[] {
  const values = context.values(written, MISTAKES);
  for (const { text, report } of values.filter((value) => MAYBE_IN_REPO.test(value.text))) {
    const fix = `for the repo's root, write .${text}; for the file system's, /${text}`;
    report({ severity: 'warning', code: 'absolute-glob', message: `${text} starts at the file system's root`, fix });
  }
  // In a longer list, an option may be empty on purpose.
  const isMeant = Array.isArray(written) && written.length > 1 && written.some((text) => !text.startsWith('!'));
  if (values.every(({ text }) => text.startsWith('!')) && !isMeant) {
    const fix = "add what to subtract from, such as '**'";
    values[0]?.report({ code: 'never-matches', message: 'these globs only subtract', fix });
  }
  // A backslash before a name or a star is Windows' separator; before anything else it is an escape.
  return context.globs(values.map((value) => ({ ...value, text: value.text.replace(/\\(?=[\w.*]|$)/g, '/') })));
}

const fileCondition = (access: FileAccess['access'], tools: ToolKind[], description: string): ConditionType =>
  defineCondition({
    schema: ({ oneOrMany, text }) => oneOrMany(text(), `${description} ${GLOBS}`),
    needs: 'tool',
    tools,
    judges: access,
    compile: compileGlobs,
    match(globs, subject, { condition, files }) {
      const { file } = subject;
      // `read` and `write` in one condition mean either, so each leaves the other's files to it.
      if (file?.access !== access) return file !== undefined && file.access in condition;
      return files
        .find(globs, file)
        .map((path) => (path === file.path ? subject : { ...subject, file: { ...file, path } }));
    },
  });

export const read = fileCondition('read', ['shell', 'read', 'search'], 'A file that a tool or a shell command reads.');

export const write = fileCondition(
  'write',
  ['shell', 'write'],
  'A file that a tool, a patch or a shell command writes, moves or deletes.',
);
