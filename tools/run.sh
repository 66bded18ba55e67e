#!/usr/bin/env bash
# run.sh BIN DATA LISTEN: runs a node in the foreground, and says what to try once it is serving.
set -euo pipefail
bin=$1

suggest() {
  local line url
  read -r line || return 0
  url=${line##* }
  printf '\n%s\n' "$line"
  read -r line
  cat <<END
$line

Open $url in a browser and press Evolve. Or, in another terminal:

  export PATH="$(cd "$bin" && pwd):\$PATH" LIFELEDGER_NODE=$url
  lifeledger keygen
  lifeledger evolve
  lifeledger show

Ctrl-C stops the node. Its data stays in $1.
END
}

exec "$bin/lifeledgerd" --data "$2" --listen "$3" > >(suggest "$2")
