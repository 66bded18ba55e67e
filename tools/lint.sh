#!/usr/bin/env bash
# lint.sh BUILD [FILE...]: clang-format and clang-tidy on the named C++ files, or on all of them.
# BUILD is configured with LIFELEDGER_UNITY=OFF, so this also shows that each source compiles alone.
set -euo pipefail
build=$1
shift

files=("$@")
((${#files[@]})) || mapfile -t files < <(git ls-files --cached --others --exclude-standard '*.cpp' '*.hpp')

clang-format-19 --dry-run --Werror "${files[@]}"
printf '%s\n' "${files[@]}" | grep '\.cpp$' |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-19 -p "$build" --quiet --extra-arg=-Wno-unknown-warning-option \
    --extra-arg=-Wno-unused-command-line-argument 2>&1 |
  sed '/^[0-9]* warnings\? generated\.$/d'
