import type { ProgramTable } from './program.ts';

/** Programs that are listed only so that rules find their subcommands and flags. */
export const TOOLS: ProgramTable = {
  'terraform tofu terragrunt packer vault consul nomad go gofmt java javac kotlinc keytool xcodebuild swiftc dotnet msbuild ffmpeg ffprobe magick gcc g++ cc clang clang++ sqlite3':
    { wholeWords: true },
  'make gmake': { options: '-C= -f= -I= -o= -W= --directory= --file=', targets: true },
  'docker podman': { options: '-D --debug --tls --tlsverify' },
  yarn: { options: '-s --silent --verbose --offline --json' },
  cargo: { options: '-q -v --quiet --verbose --locked --frozen --offline' },
  'pip pip3 uv poetry': { options: '-q -v --quiet --verbose --isolated --offline' },
  'kubectl helm aws': { options: '--debug --insecure-skip-tls-verify --no-cli-pager --no-paginate' },
  'apt apt-get dnf yum brew systemctl': { options: '-y -q --yes --quiet --user' },
};
