#!/usr/bin/env bash
# determinism.sh BUILD...: each build's client must audit the stored ledgers to their known roots, with vector
# instructions on and off, and in locales with other digit groups, decimal marks and upper cases.
set -euo pipefail
vectors=$(dirname "$0")/../vectors

# A locale that is not installed would silently be C, so make our own.
LOCPATH=$(mktemp -d)
export LOCPATH
trap 'rm -r "$LOCPATH"' EXIT
localedef -i tr_TR -f ISO-8859-9 "$LOCPATH/tr_TR.ISO-8859-9"
localedef -i de_DE -f UTF-8 "$LOCPATH/de_DE.UTF-8"
locales=(C tr_TR.ISO-8859-9 de_DE.UTF-8)
for locale in "${locales[@]:1}"; do
  [[ $(env LC_ALL="$locale" locale decimal_point) == , ]] || { echo "the locale $locale does not load" >&2 && exit 2; }
done

audits=0
for ledger in honest honest-dim-70 devices; do
  root=$(sed -n 3p "$vectors/$ledger/checkpoint" | base64 -d | od -An -v -tx1 | tr -d ' \n')
  for build in "$@"; do
    for simd in "" off; do
      for locale in "${locales[@]}"; do
        report=$(env LC_ALL="$locale" ${simd:+LIFELEDGER_SIMD=$simd} "$build/bin/lifeledger" audit "$vectors/$ledger" --json) || true
        if [[ $report != *"$root"* || $report != "${first:=$report}" ]]; then
          echo "$ledger differs in $build, SIMD ${simd:-on}, locale $locale: $report" >&2
          exit 1
        fi
        ((++audits))
      done
    done
  done
  echo "$ledger: $root"
  unset first
done
((audits > 0))
echo "$audits audits agree"
