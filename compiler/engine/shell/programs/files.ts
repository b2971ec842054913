import type { ProgramTable } from './program.ts';

/** Programs that print a file's name before each line that they find in it. */
export const SEARCH_PROGRAMS = 'grep egrep fgrep zgrep rg ag ack select-string';

const SEARCH_OPTIONS =
  '-e=pattern --regexp=pattern -f=patterns --file=patterns -A= -B= -C= -m= --max-count= --after-context= --before-context= --context=';
const COPY_OPTIONS = '-t=into --target-directory=into -S= --suffix= --recursive --archive';

/** Programs that read or write the files they are given. */
export const FILE_PROGRAMS: ProgramTable = {
  'cat tac nl rev less more most view zcat zless bzcat xzcat strings od hexdump hd wc comm paste join cmp sdiff expand fold fmt pr column base32 cksum md5 md5sum shasum sha1sum sha256sum sha512sum look open xdg-open unexpand pygmentize highlight glow ccat':
    { operands: 'read' },
  'head tail': { options: '-n= -c= --lines= --bytes=', operands: 'read' },
  'bat batcat': { options: '-l= -r= -H= --language= --style= --line-range= --file-name=', operands: 'read' },
  cut: { options: '-d= -f= -c= -b= --delimiter= --fields=', operands: 'read' },
  base64: { options: '-w= -b= -o=write', operands: 'read' },
  'sort shuf': { options: '-o=write --output=write -k= -t= -S= -T=', operands: 'read' },
  iconv: { options: '-o=write --output=write -f= -t=', operands: 'read' },
  uniq: { options: '-f= -s= -w=', operands: 'read write' },
  xxd: { options: '-l= -s= -c= -g=', operands: 'read write' },
  'json.tool': { options: '--indent=', operands: 'read write' },
  split: { options: '-l= -b= -n= -a=', operands: 'read text' },
  'diff diff3 colordiff icdiff difft delta': {
    options: '-x= --exclude= -I= -U= -L= --label=',
    operands: 'read',
    recursive: 'always',
  },
  'grep egrep fgrep zgrep': {
    options: `${SEARCH_OPTIONS} -d= --include=filter --exclude= --exclude-dir= --exclude-from= --label= --binary-files= --recursive`,
    operands: 'pattern read',
    recursive: '-r -R --recursive',
    searches: true,
  },
  rg: {
    options: `${SEARCH_OPTIONS} -g=filter --glob=filter --iglob=filter -t= -T= -r= -j= -M= -E= -d= --max-columns= --max-filesize= --sortr= --colors= --engine= --encoding= --threads= --pre= --type= --type-not= --type-add= --replace= --max-depth= --color= --sort= --ignore-file= --ignore --files`,
    operands: 'pattern read',
    recursive: 'always',
    idle: '--files',
    searches: true,
  },
  'ag ack': {
    options: '-A= -B= -C= -G= -m= --ignore= --ignore-dir=',
    operands: 'pattern read',
    recursive: 'always',
    searches: true,
  },
  'sed gsed': {
    options: '-e=pattern --expression=pattern -f=patterns --file=patterns -i? --in-place',
    operands: 'pattern read',
    inPlace: '-i --in-place',
  },
  'awk gawk mawk nawk': { options: '-F= -v= -f=patterns -e=pattern -i=', operands: 'pattern read', inPlace: '-i' },
  'perl ruby': {
    options: '-e=pattern -E=pattern -i? -I= -M= -r= -F?',
    operands: 'pattern read',
    inPlace: '-i',
    needs: '-n -p -i -a',
  },
  sd: { options: '-f= -n=', operands: 'text text edit', idle: '-p --preview' },
  'jq gojq': {
    options: '-f=patterns --arg== --argjson== --indent= --rawfile==read --slurpfile==read',
    operands: 'pattern read',
  },
  'yq yq:e yq:eval': { options: '-o= -p= -I=', operands: 'text read', inPlace: '-i --inplace' },
  'vi vim nvim vimdiff hx micro subl nano pico emacs ed ex code notepad dos2unix unix2dos patch': {
    options: '-c=',
    operands: 'edit',
  },
  'tee sponge': { operands: 'write' },
  touch: { options: '-r= -d= -t= --reference= --date=', operands: 'write' },
  truncate: { options: '-s= --size= -r= --reference=', operands: 'write' },
  shred: { options: '-n= -s=', operands: 'write' },
  rm: { options: '--recursive --force --help', operands: 'remove', recursive: '-r -R --recursive', idle: '--help' },
  unlink: { operands: 'remove' },
  'rimraf trash trash-put': { operands: 'remove', recursive: 'always' },
  cp: { options: COPY_OPTIONS, operands: 'copy', recursive: '-r -R -a --recursive --archive' },
  mv: { options: COPY_OPTIONS, operands: 'move', recursive: 'always' },
  ln: { options: COPY_OPTIONS, operands: 'link' },
  install: { options: '-m= -o= -g= -t= --mode=', operands: 'read write', idle: '-d --directory' },
  scp: { options: '-i= -P= -o= -F= -J= -l= -c=', operands: 'copy', recursive: '-r', prefix: 'host' },
  rsync: {
    options: '-e= -f= --rsh= --exclude= --include= --filter= --exclude-from= --include-from= --files-from= --chmod=',
    operands: 'copy',
    recursive: '-r -a --recursive --archive',
    idle: '-n --dry-run',
    prefix: 'host',
  },
  'docker:cp podman:cp kubectl:cp': { options: '-n= -c=', operands: 'copy', recursive: 'always', prefix: 'host' },
  'aws:s3:cp gsutil:cp': { operands: 'copy', prefix: 'host' },
  'gh:gist:create': { options: '-d= -f= --desc= --filename=', operands: 'read' },
  'gpg age age-keygen': { options: '-o=write -r= -u= -i= --output=write --recipient=', operands: 'read' },
  '7z 7za': { operands: 'text text read', recursive: 'always' },
  'gzip bzip2 xz zstd': { options: '-S=', operands: 'read' },
  'tar bsdtar': {
    options:
      '-f= --file= -C=cwd --directory=cwd -X= -T= --exclude= --exclude-from= --transform= --strip-components= --create --extract',
    operands: 'read',
    recursive: 'always',
    needs: '-c -r -u --create',
  },
  unzip: { options: '-d= -x= -P=' },
  curl: {
    options:
      '-o=write --output=write -T=read --upload-file=read -d=upload --data=upload --data-binary=upload --data-urlencode=upload --json=upload -F=upload --form=upload -H= --header= -X= --request= -u= -A= -e= -w= -m= -x=',
    operands: 'url',
  },
  wget: { options: '-O=write --output-document=write --post-file=read --body-file=read -P= -o= -U=' },
  openssl: { options: '-in=read -out=write -keyout=write', wholeWords: true },
  'ssh-keygen': { options: '-f=edit -t= -b= -C= -N= -P=', idle: '-l -F -R' },
  'chmod chown chgrp': { options: '--recursive --reference=', operands: 'text' },
};
