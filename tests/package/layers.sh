#!/usr/bin/env bash
# layers.sh CMAKE SOURCE: the build's layer check accepts allowed includes, and names forbidden ones.
set -euo pipefail
cmake=$1
source=$2
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

# check FILE HEADER: the check's output, on one line, for a tree in which only that file includes that header.
check() {
  rm -rf "${tree:?}"/*
  mkdir -p "$tree/$(dirname "$1")"
  echo "#include $2" >"$tree/$1"
  "$cmake" "-DROOT=$tree" -P "$source/tools/cmake/CheckLayers.cmake" 2>&1 | tr -s ' \n' ' '
}

check node/write/new.cpp '"client/api/http.hpp"'
check ledger/log/new.cpp '"contract/base/crypto.hpp"'

while read -r file header complaint; do
  if said=$(check "$file" "$header") || [[ $said != *"$complaint"* ]]; then
    echo "$file includes $header: expected '$complaint', but got '$said'" >&2
    exit 1
  fi
done <<'CASES'
node/main.cpp "client/cli/commands.hpp" the node does not use the terminal client
ledger/log/new.hpp "contract/state.hpp" the log knows no game
ledger/log/new.hpp "ledger/format/entry.hpp" not in a layer below it
ledger/replay/new.cpp "ledger/store/writer.hpp" not in a layer below it
ledger/replay/new.cpp <sqlite3.h> a replay knows no SQLite
node/core/new.cpp "../http/server.hpp" not in a layer below it
contract/new.cpp <chrono> the contract has no clock
ledger/new.cpp <string> is in no layer
CASES
