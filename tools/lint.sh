#!/usr/bin/env bash
# lint.sh BUILD [FILE...]: runs clang-format and clang-tidy on all C++ files, or on the named ones.
# BUILD is a configured build folder that is used for nothing else, because this rewrites its unity sources.
set -euo pipefail
build=$1
shift

files=("$@")
((${#files[@]})) || mapfile -t files < <(git ls-files --cached --others --exclude-standard '*.cpp' '*.hpp')
clang-format-19 --dry-run --Werror "${files[@]}"

# Parsing headers is most of clang-tidy's work, so it gets a whole unity unit at a time. Some checks skip
# included files, so each unit is rewritten to hold its sources' text, each after a line that names it.
compiled=$(sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" | sort -u)
mapfile -t units < <(grep '\.cxx$' <<<"$compiled")
for unit in "${units[@]}"; do
  sources=$(sed -n 's|^#include "\(/.*\)"$|\1|p; s|^// Source: ||p' "$unit")
  xargs -d '\n' awk 'FNR == 1 { print "// Source: " FILENAME } { print }' <<<"$sources" >"$unit"
done

unit_of() {
  grep -Fx "$PWD/$1" <<<"$compiled" || grep -lFx "// Source: $PWD/$1" "${units[@]}" ||
    { echo "lint: no target compiles $1" >&2 && return 1; }
}

# Turns a unit's line numbers back into those of its sources.
name_sources() {
  awk -F : -v OFS=: '$1 ~ /\.cxx$/ && $2 > 0 {
    unit = $1; wanted = $2
    for (number = 1; number <= wanted && (getline text <unit) > 0; number++)
      if (sub(/^\/\/ Source: /, "", text)) { $1 = text; $2 = wanted - number }
    close(unit)
  } !/^[0-9]+ warnings? generated\.$/'
}

# The largest go first, so that all cores finish together.
for file in "${files[@]}"; do
  [[ $file != *.cpp ]] || unit_of "$file"
done | sort -u | xargs -r -d '\n' ls -S |
  xargs -r -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -p "$build" --config-file=.clang-tidy --quiet \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-unused-command-line-argument 2>&1 | name_sources
