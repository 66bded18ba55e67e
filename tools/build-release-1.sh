#!/bin/sh
# build-release-1.sh DIR: builds the programs of release 1 from its commit into DIR/bin, for the benchmarks.
set -eu

commit=25c7066
folder=$1
root=$(dirname "$0")/..

if [ ! -e "$folder/source/CMakeLists.txt" ]; then
  if ! git -C "$root" cat-file -e "$commit" 2>/dev/null; then
    echo "Release 1 is commit $commit, which this copy lacks: use a clone with its whole history." >&2
    exit 1
  fi
  mkdir -p "$folder/source"
  git -C "$root" archive "$commit" | tar -x -C "$folder/source"
fi
cmake -S "$folder/source" -B "$folder" -DLIFELEDGER_WEB=OFF -DLIFELEDGER_TESTS=OFF
cmake --build "$folder" -j "$(nproc)" --target lifeledger lifeledgerd
