import type { ProgramTable } from './program.ts';

const MESSAGE = '-m= --message= -F= --file=';
const HISTORY = '-S= -G= -L= -n= -O= --grep= --author= --since= --until=';
const NAMES_ONLY = '--stat --name-only --name-status --numstat --shortstat --quiet';

export const GIT_PROGRAMS: ProgramTable = {
  git: {
    options:
      '-C=cwd -c= --git-dir= --work-tree= --namespace= --config-env= -p -P --paginate --no-pager --bare --no-optional-locks --literal-pathspecs --no-replace-objects',
    wholeWords: true,
  },
  'git:commit': {
    options: `${MESSAGE} -C= -c= -t= -u? -S? --author= --date= --fixup= --squash= --trailer= --cleanup= --template= --reuse-message= --reedit-message= --no-verify --dry-run`,
  },
  'git:push': {
    options:
      '-o= --push-option= --repo= --receive-pack= --exec= --force --force-with-lease --mirror --no-verify --dry-run',
  },
  'git:merge git:tag git:stash git:notes': { options: MESSAGE },
  'git:reset': { options: '--hard' },
  'git:clean': { options: '-e= --exclude= --force --dry-run --interactive' },
  'git:rebase': { options: '-x=code --exec=code --onto= -s= -X=' },
  'git:submodule:foreach': { operands: 'code' },
  'git:bisect:run': { operands: 'command' },
  'git:checkout': { options: '-b= -B= --orphan= --patch --force', operands: 'write', idle: '-b -B --orphan' },
  'git:restore': {
    options: '-s= --source= --staged --worktree --patch',
    operands: 'write',
    idle: '-S --staged',
    active: '-W --worktree',
  },
  'git:rm': { options: '--cached --dry-run', operands: 'remove', recursive: '-r', idle: '--cached -n --dry-run' },
  'git:mv': { operands: 'move', recursive: 'always', idle: '-n --dry-run' },
  'git:add': { operands: 'read', idle: '-n --dry-run' },
  'git:diff git:show git:blame git:cat-file': {
    options: HISTORY,
    operands: 'read',
    idle: NAMES_ONLY,
    prefix: 'revision',
  },
  'git:log': { options: HISTORY, operands: 'read', needs: '-p -u --patch' },
  'git:grep': { options: '-e=pattern -f=patterns -A= -B= -C= -m=', operands: 'pattern read' },
};
