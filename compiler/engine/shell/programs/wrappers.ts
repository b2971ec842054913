import type { ProgramTable } from './program.ts';

export const POSIX_SHELLS = 'sh bash zsh dash ksh ash mksh fish csh tcsh';
export const DOTENV_COMMANDS = 'dotenv:list dotenv:get dotenv:set dotenv:unset dotenvx:get dotenvx:set';
const PACKAGE_RUNNER = '-p= --package= -c=code --invocation=code -w= --workspace=';

/** Programs that run another command on this machine. */
export const WRAPPERS: ProgramTable = {
  'nohup noglob nocorrect ssh-agent eatmydata setsid builtin busybox chronic unbuffer winpty cross-env shx torsocks proxychains proxychains4 fakeroot xcrun arch unshare':
    {
      operands: 'command',
    },
  sudo: {
    options: '-u= -g= -h= -p= -C= -R= -T= -U= -r= -t= -D=cwd --chdir=cwd --user= --group= --host= --prompt=',
    operands: 'command',
    idle: '-l --list',
    shell: '-s -i --shell --login',
  },
  'doas pkexec gsudo': { options: '-u= --user= -C=', operands: 'command' },
  'su runuser': { options: '-c=code --command=code -s= -g= -u=', shell: 'always' },
  env: { options: '-u= --unset= -C=cwd --chdir=cwd -S=code --split-string=code -P=', operands: 'command' },
  command: { operands: 'command', idle: '-v -V' },
  exec: { options: '-a=', operands: 'command' },
  time: { options: '-f= -o= --format= --output=', operands: 'command' },
  'timeout gtimeout': { options: '-s= -k= --signal= --kill-after=', operands: 'text command' },
  'nice ionice': { options: '-n= -c= --adjustment= --class=', operands: 'command' },
  'taskset chrt': { operands: 'text command' },
  stdbuf: { options: '-i= -o= -e=', operands: 'command' },
  caffeinate: { options: '-t= -w=', operands: 'command' },
  'strace ltrace': { options: '-e= -o= -p= -s= -u=', operands: 'command' },
  'xvfb-run': { options: '-s= -n= -e= -f= --server-args=', operands: 'command' },
  flock: { options: '-w= -E= --timeout= -c=code --command=code', operands: 'text command' },
  script: { options: '-c=code --command=code', operands: 'text command' },
  watch: { options: '-n= --interval=', operands: 'code' },
  wsl: { options: '-d= -u= --distribution= --user= --cd=cwd', operands: 'command' },
  sshpass: { options: '-p= -f= -d= -P=', operands: 'command' },
  'systemd-run': { options: '-u= -p= -E= --unit= --property= --setenv= --uid=', operands: 'command' },
  sg: { options: '-c=code' },
  'tmux:new-session tmux:new-window tmux:new': { options: '-s= -n= -t= -e= -x= -y= -c=cwd', operands: 'code' },
  'mise:exec mise:x devbox:run infisical:run': { operands: 'text', commandAfter: '--' },
  'nix:develop nix:shell': { operands: 'text', commandAfter: '-c --command' },
  'yarn:workspace yarn:workspaces': { operands: 'text', commandAfter: 'exec' },
  'nix-shell': { options: '--run=code --command=code' },
  'dotenv dotenv:run dotenvx:run': { options: '-e= -f= -v= -c= -q= --file=', operands: 'command' },
  'direnv:exec aws-vault:exec': { operands: 'text command' },
  npm: {
    options:
      '--prefix= -w= --workspace= -s -q -d -g -y --silent --quiet --verbose --global --json --workspaces --if-present',
  },
  pnpm: { options: '-C= --dir= -F= --filter= -r -s -w -g --recursive --silent' },
  'npx pnpx bunx npm:exec npm:x': { options: PACKAGE_RUNNER, operands: 'command', wholeWords: true },
  'pnpm:exec pnpm:dlx yarn:exec yarn:dlx bun:x': { options: '-p= --package=', operands: 'command' },
  'uvx uv:run uv:tool:run pipx:run': {
    options:
      '-p= --python= --with= --from= --spec= --extra= --group= --package= --project= --env-file= --directory=cwd',
    wholeWords: true,
    operands: 'command',
  },
  'poetry:run pipenv:run pdm:run hatch:run bundle:exec asdf:exec rbenv:exec pyenv:exec lerna:exec fnm:exec pixi:run op:run doppler:run':
    {
      operands: 'command',
    },
  'conda:run mamba:run micromamba:run': {
    options: '-n= -p= --name= --prefix= --cwd=cwd',
    operands: 'command',
    wholeWords: true,
  },
};

/** The options of the programs that have code of their own under behaviours/. */
export const SPECIAL_PROGRAMS: ProgramTable = {
  [POSIX_SHELLS]: { options: '-o= -O= --rcfile= --init-file=', operands: 'command' },
  'xargs parallel': {
    options:
      '-I= -i? -J= -n= -L= -P= -j= -s= -d= -E= -a=read --arg-file=read --max-args= --max-procs= --delimiter= --jobs=',
    operands: 'command',
  },
  'find pwsh powershell': { wholeWords: true },
  'python py': { options: '-c= -m=command -W= -X=' },
  'node bun': { options: '-e= -p= --eval= --print= -r=', wholeWords: true },
  concurrently: { options: '-n= -c= -p= -s= -m= --names= --prefix= --prefix-colors= --success=' },
  php: { options: '-r= -d=' },
  read: { options: '-p= -d= -n= -N= -t= -u= -a=' },
  [DOTENV_COMMANDS]: { options: '-f= --env-file= --format=' },
  zip: { options: '-P=' },
};
