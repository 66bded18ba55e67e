# shellcheck shell=bash
# Bash completion for lifeledger and lifeledgerd. It reads their --help output, and falls back to file names.

_lifeledger() {
  local word=${COMP_WORDS[COMP_CWORD]} command=() pattern
  if [[ $1 != *lifeledgerd ]] && ((COMP_CWORD > 1)); then command=("${COMP_WORDS[1]}"); fi

  if [[ $word == -* ]]; then
    pattern='s/^  \(-h,\)\?\(--[a-z-]*\).*/\2/p'
  elif [[ $1 != *lifeledgerd ]] && ((COMP_CWORD == 1)); then
    pattern='/^Examples:/q; s/^  \([a-z][a-z-]*\)  .*/\1/p'
  else
    return 0
  fi
  mapfile -t COMPREPLY < <(compgen -W "$("$1" "${command[@]}" --help 2>/dev/null | sed -n "$pattern")" -- "$word")
}

complete -o default -F _lifeledger lifeledger lifeledgerd
