// The fixed parts of a pre-check, in the shell that dash and bash share. A function fails when it is in any doubt.

/** Longer than nearly every plain call. A longer payload fails to parse, and Node reads the rest. */
const HEAD_BYTES = 4096;
/** Folding a word to lower case takes a loop for each capital. */
export const MAX_PLAIN_LENGTH = 400;

/** With CRLF line ends the newline is two characters, and the launcher starts Node instead. */
export const REFUSE_CRLF = `set -- '
'; [ \${#1} = 1 ] || exit 1 # CRLF`;

/** dash can only read a byte at a time, without a limit or a timeout, so there one `dd` does the reading. */
export const READ_HEAD = `case $BASH_VERSION in
  [4-9].*) LC_ALL=C IFS= read -r -t 1 -N ${HEAD_BYTES} hookc_head;;
  *) hookc_head=$(command -p dd bs=${HEAD_BYTES} count=1);;
esac`;

/** Walks compact JSON of objects and scalars, split at its quotes. `keep` stores `$value` by `$key`. */
export const parseFunction = (keep: string[]): string => `parse() {
  local at= key value after size
  case $1 in *[[:cntrl:]]?*|*\\\\[!nrt]*) return 1;; '{"'*'}'|'{"'*"}$nl") ;; *) return 1;; esac
  IFS='"'; set -- $1; IFS=' '; [ "$1" = '{' ] || return; shift
  while :; do
    key=$at\\"$1 value= size=2
    case $2 in
      :) value=$3 after=$4 size=4;;
      ':{') after=;;
      *) after=\${2%%[,\\}]*}
        case $after in :true|:false|:null|:0) ;; :*[!0-9]*) return 1;; :[1-9]*) ;; *) return 1;; esac
        after=\${2#"$after"};;
    esac
    case $key in ${keep.join(' ')} esac
    case $2 in ':{') at=$key;; *)
      while case $after in ,) false;; '}'*) ;; *) return 1;; esac; do
        after=\${after#?}
        case $at in '') [ $# = $size ] && [ "$after" = '' -o "$after" = "$nl" ]; return;; esac
        at=\${at%\\"*}
      done;;
    esac
    shift $size
  done
}`;

export const HELPERS = `fold() {
  local rest=$1 letters
  folded=
  while case $rest in *[A-Z]*) ;; *) false;; esac; do
    letters=\${rest%%[A-Z]*}; folded=$folded$letters; rest=\${rest#"$letters"}
    letters=AaBbCcDdEeFfGgHhIiJjKkLlMmNnOoPpQqRrSsTtUuVvWwXxYyZz; letters=\${letters#*"\${rest%"\${rest#?}"}"}
    folded=$folded\${letters%"\${letters#?}"}; rest=\${rest#?}
  done
  folded=$folded$rest
}
unlinked() {
  local at=$1
  case $at/ in */../*|*\\\\*|/[A-Za-z]:*) return 1;; esac
  while [ "$at" != "$2" ] && [ "$at" ]; do [ -L "$at" ] && return 1; at=\${at%/*}; done
  return 0
}
plain_file() {
  case $1 in "$cwd"/*) ;; /*) return 1;; *) set -- "$cwd/$1";; esac
  unlinked "$1" "$cwd" && { [ ! -d "$1" ] || [ $access = r ]; }
}`;
