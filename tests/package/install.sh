#!/usr/bin/env bash
# install.sh deb|prefix BUILD WEB: installs outside the checkout, from the package or with
# `cmake --install`, and plays with what was installed.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/a root/usr"

if [[ $1 == deb ]]; then
  cpack --config "$2/CPackConfig.cmake" -B "$work"
  dpkg-deb --extract "$work"/lifeledger_*.deb "$work/a root"
  depends=$(dpkg-deb --field "$work"/lifeledger_*.deb Depends)
  for library in libsodium libsqlite3 libssl libcurl libhwy libpng libgif libre2; do [[ $depends == *$library* ]]; done
  test -s "$work/a root/etc/lifeledger/lifeledgerd.conf"
  test -s "$work/a root/etc/lifeledger/validator.env"
else
  cmake --install "$2" --prefix "$prefix"
fi

zgrep -q 'give\\-life' "$prefix/share/man/man1/lifeledger.1.gz"
zgrep -q 'follow' "$prefix/share/man/man1/lifeledgerd.1.gz"
test -s "$prefix/lib/systemd/system/lifeledger-backup.timer"
test -s "$prefix/share/doc/lifeledger/lifeledgerd.conf"
test -s "$prefix/share/lifeledger/alerts.yml"
test -s "$prefix/share/doc/lifeledger/nginx.conf"
[[ -z $(find "$work/a root" -name '*.h' -o -name '*.hpp' -o -name '*.a') ]]

# shellcheck source=tools/package/completion.sh
source "$prefix/share/bash-completion/completions/lifeledger"
completed() {
  COMP_WORDS=("$prefix/bin/$1" "${@:2}") COMP_CWORD=$(($# - 1))
  _lifeledger "${COMP_WORDS[0]}"
  echo "${COMPREPLY[*]}"
}
[[ $(completed lifeledger giv) == give-life ]]
[[ $(completed lifeledger evolve --times) == --times ]]
[[ $(completed lifeledgerd --lis) == --listen ]]

"$here/play.sh" "$prefix/bin/lifeledger" "$prefix/bin/lifeledgerd" "$3"
