#!/usr/bin/env bash
# run.sh [SECONDS [TARGET...]]: runs each fuzzer of the `fuzz` preset's build for that long.
# What they learn stays in build-fuzz/corpus. Mend a finding, then add its input to tests/fuzz/seeds.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-120}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(ls tests/fuzz/seeds)

status=0
for target in "${targets[@]}"; do
  corpus=build-fuzz/corpus/$target
  mkdir -p "$corpus"
  if "build-fuzz/tests/fuzz_$target" -max_total_time="$seconds" -max_len=8192 -timeout=60 \
    -artifact_prefix="$corpus-" "$corpus" "tests/fuzz/seeds/$target" 2>"$corpus.log"; then
    echo "$target: $(tail -n 1 "$corpus.log")"
  else
    tail -n 40 "$corpus.log"
    echo "$target: FAILED; the whole report is in $corpus.log"
    status=1
  fi
done
exit "$status"
