#!/usr/bin/env bash
# play.sh CLIENT NODE WEB: from a scratch folder, starts NODE from a config file and plays a whole game.
# If WEB is 1, the node must serve the web app too.
set -euo pipefail
client=$1 node=$2 web=$3
work=$(mktemp -d)
cd "$work"
export XDG_STATE_HOME=$work

printf '\xef\xbb\xbf# saved by Notepad\r\ndata = "%s/my ledger"\r\nlisten = "127.0.0.1:0"\r\nspawn-cost = 3\r\n' "$work" >node.conf
"$node" --config node.conf >out &
pid=$!
trap 'kill "$pid" 2>/dev/null; wait; rm -rf "$work"' EXIT
until grep -q 'key is' out; do kill -0 "$pid" && sleep 0.1 || exit 1; done

export XDG_DATA_HOME=$work LIFELEDGER_NODE LIFELEDGER_WALLET=$work/wallet.pem
LIFELEDGER_NODE=$(grep -o 'http://.*' out)
"$client" keygen
"$client" evolve
"$client" give-life 9 9
"$client" evolve --game 0 --times 3
# shellcheck disable=SC2016 # The dollars are RLE.
"$client" spawn - <<<'b2o$2o$bo!'
[[ $("$client" audit "$LIFELEDGER_NODE" --json) == '{"ok":true,'*'"size":6,'* ]]
"$client" audit "my ledger"
[[ $("$client" --version) == "lifeledger "[0-9]* && $("$node" --version) == "lifeledgerd "[0-9]* ]]
[[ $web == 0 || $(curl -fsS "$LIFELEDGER_NODE/") == *'<script'* ]]

echo 'listne = "127.0.0.1:0"' >>node.conf
if "$node" --config node.conf 2>error; then exit 1; fi
grep listne error
