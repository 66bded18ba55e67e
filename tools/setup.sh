#!/usr/bin/env bash
# Installs the Debian packages that are missing for the named jobs, which are listed below.
set -euo pipefail

packages_for() {
  case $1 in
    build) echo g++ cmake ninja-build pkg-config dpkg-dev file ca-certificates libsqlite3-dev libsodium-dev \
      nlohmann-json3-dev libcli11-dev libspdlog-dev libfmt-dev libexpected-dev libhwy-dev zlib1g-dev \
      libpng-dev libgif-dev libssl-dev libcpp-httplib-dev libbrotli-dev \
      libcurl4-openssl-dev libicu-dev libre2-dev libgtest-dev libgmock-dev python3-mnemonic ;;
    web) command -v npm >/dev/null || echo nodejs npm ;;
    cluster) echo curl etcd-server ;;
    test) echo curl openssl openssh-client xxd chromium-headless-shell firefox-esr etcd-server golly \
      nginx-light tinyproxy-bin \
      jq sudo dbus iproute2 systemd-container certbot pebble prometheus prometheus-alertmanager ;;
    lint) echo clang-format-19 clang-tidy-22 shellcheck ;;
    bench) echo golly chromium-headless-shell etcd-server ;;
    fuzz) echo clang-19 libclang-rt-19-dev llvm-19 ;;
    locales) echo locales ;;
    *) echo "setup: there is no job named '$1'" >&2 && return 2 ;;
  esac
}

wanted=()
for job in "$@"; do
  names=$(packages_for "$job")
  read -ra more <<<"$names"
  wanted+=("${more[@]}")
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "setup: this system has no apt. Going on, in the hope that it has the equivalents of:" >&2
  echo "  ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "setup: packages are missing, and there is no sudo. Run this as root, then try again:" >&2
    echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo)
fi

echo "setup: installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
