import type { ToolTable } from '../../../hosts/kit/tools.ts';

/** Only a shell call or a read, by a tool whose arguments are fixed, can be judged from its words. */
function judgeable({ specs }: ToolTable): { keys: Map<string, string>; branches: string[] } {
  const keys = new Map<string, string>();
  const branches: string[] = [];
  const add = (name: string, variable: string, key: string, kind: string): void => {
    if ((keys.get(variable) ?? key) !== key) return;
    keys.set(variable, key);
    branches.push(`${name}) kind=${kind};;`);
  };
  for (const [name, spec] of Object.entries(specs)) {
    if (typeof spec === 'function') continue;
    if (spec.kind === 'shell' && spec.shell !== 'powershell') add(name, 'command', spec.command, spec.shell);
    if (spec.kind === 'read') add(name, 'file', spec.path, 'read');
  }
  return { keys, branches };
}

/**
 * Shell lines that set `$kind`, `$cwd`, and `$command` or `$file`, from `$call`: compact JSON of objects and scalars. They
 * walk the payload split at its quotes, and exit at anything else, so that Node sees every malformed payload.
 */
export function readPayload(tools: ToolTable): string {
  const { nameKey, inputKey } = tools;
  const { keys, branches } = judgeable(tools);
  const fields = [...keys].map(([variable, key]) => `'"${inputKey}"${key}') ${variable}=$value;;`);
  return `case $call in *[[:cntrl:]]?*|*\\\\[!nrt]*) exit;; '{"'*'}'|'{"'*"}$nl") ;; *) exit;; esac
IFS='"'; set -- $call; IFS=' '; [ "$1" = '{' ] || exit; shift
while :; do
  key=$at\\"$1 value= size=2
  case $2 in
    :) value=$3 after=$4 size=4;;
    ':{') ;;
    *) after=\${2%%[,\\}]*}
      case $after in :true|:false|:null|:0) ;; :*[!0-9]*) exit;; :[1-9]*) ;; *) exit;; esac
      after=\${2#"$after"};;
  esac
  case $key in '"${nameKey}') tool=$value;; '"cwd') cwd=$value;; '"${inputKey}') command= file=;; ${fields.join(' ')} esac
  case $2 in ':{') at=$key;; *)
    while case $after in ,) false;; '}'*) ;; *) exit;; esac; do
      after=\${after#?}
      case $at in '') case $#$after in "$size"|"$size$nl") break 2;; esac; exit;; esac
      at=\${at%\\"*}
    done;;
  esac
  shift $size
done
case $cwd in *\\\\*|/[A-Za-z]:*) exit;; /?*) [ -d "$cwd" ] || exit;; *) exit;; esac
case $tool in ${branches.join(' ')} *) exit;; esac`;
}
