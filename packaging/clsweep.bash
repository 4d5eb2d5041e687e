# shellcheck shell=bash
# Bash completion for clsweep. Commands, options and workloads come from the program's own help and listing.

# _clsweep_offer WORDS: those of WORDS that complete the last item of the caller's $current.
_clsweep_offer() {
  local earlier=
  [[ $current == *,* ]] && earlier=${current%,*},
  mapfile -t COMPREPLY < <(compgen -P "$earlier" -W "$1" -- "${current##*,}")
}

# _clsweep_column N...: the words in these columns of the workload table.
_clsweep_column() {
  "$program" list 2>/dev/null |
    awk -v columns="$*" 'BEGIN { split(columns, wanted) } !NF { exit } NR > 1 { for (i in wanted) print $wanted[i] }' |
    tr , '\n' | sort -u
}

_clsweep() {
  local program=${1/#\~\//$HOME/} current=$2 previous=$3 command=${COMP_WORDS[1]} help declaration
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    _clsweep_offer "--help --version $("$program" --help 2>/dev/null |
      awk 'tolower($0) ~ /^subcommands:/ { on = 1 } /^Example/ { exit } on && /^  [a-z]/ { print $1 }')"
    return
  fi

  # Each option's line of the help, without its description: "--format {text,csv}".
  help=$("$program" "$command" --help 2>/dev/null | sed -nE 's/^ {2,10}(-[^ ,]*(, *-[^ ,]*)*( [^ ]+)?).*/\1/p')
  if [[ $current == -* ]]; then
    [[ $command == fleet && " ${COMP_WORDS[*]} " == *" --health "* ]] &&
      help+=" --devices --duration --memory --against --timeout --seed --label --verbose"
    _clsweep_offer "$(grep -oE -- '--[a-z][a-z-]*' <<<"$help")"
    return
  fi

  case $previous in
    --workloads) _clsweep_offer "all $(_clsweep_column 1 2)" ;;
    --types | --type) _clsweep_offer "$(_clsweep_column 3)" ;;
    --variants) _clsweep_offer "$(_clsweep_column 4)" ;;
    # Asking the drivers could take as long as a hung one likes.
    --devices) _clsweep_offer "all gpu cpu openmp serial" ;;
    --baseline) _clsweep_offer "gpu cpu openmp serial" ;;
    --search) _clsweep_offer "model random all" ;;
    --local) _clsweep_offer "all auto" ;;
    show) _clsweep_offer "$(_clsweep_column 1) ${current:+$(compgen -f -X '!*.cl' -- "$current")}" ;;
    source) _clsweep_offer "$(_clsweep_column 1)" ;;
    --*)
      declaration=$(grep -F -- "$previous {" <<<"$help")
      declaration=${declaration#*\{}
      _clsweep_offer "${declaration//[,\}]/ }"
      ;;
  esac
}

# Where nothing is offered, bash completes file names.
complete -o default -F _clsweep clsweep
