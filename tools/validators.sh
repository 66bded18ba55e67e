#!/usr/bin/env bash
# validators.sh BIN DATA HOST:PORT: runs a node that needs two of three validators, and the three, until Ctrl-C.
set -euo pipefail
bin=$1 data=$2 listen=$3

node='' validators=()
stop() {
  trap '' INT TERM
  kill ${node:+"$node"} "${validators[@]}" 2>/dev/null || true
  wait
}
trap stop EXIT
trap 'exit 0' INT TERM

start_node() {
  : >"$data/node.out"
  "$bin/lifeledgerd" --data "$data/node" --listen "$listen" "$@" >"$data/node.out" 2>"$data/node.log" &
  node=$!
  until grep -q '^Its key is' "$data/node.out"; do
    kill -0 "$node" 2>/dev/null || { tail -n 3 "$data/node.log" >&2 && exit 1; }
    sleep 0.1
  done
  url=$(sed -n 's/^Lifeledger is at //p' "$data/node.out")
  key=$(sed -n 's/^Its key is //p' "$data/node.out")
}

validator() {
  arguments=(validate "$url" --key "$key" --state "$data/validator-$1" --name "localhost/validator-$1")
}

mkdir -p "$data"
# A validator needs the log's key, and the node's policy needs the validators' keys.
if [[ ! -e $data/policy ]]; then
  start_node
  for i in 1 2 3; do
    validator $i
    # It prints its line for the policy, and fails, since it is in none yet.
    "$bin/lifeledger" "${arguments[@]}" --once 2>"$data/validator-$i.log" || true
  done >"$data/policy.draft"
  printf '%s\n' "group validators 2 $(echo localhost/validator-{1,2,3})" 'quorum validators' >>"$data/policy.draft"
  mv "$data/policy.draft" "$data/policy"
  kill "$node" && wait "$node"
fi

start_node --policy "$data/policy"
for i in 1 2 3; do
  validator $i
  "$bin/lifeledger" "${arguments[@]}" >"$data/validator-$i.log" 2>&1 &
  validators+=($!)
done

cat <<END

Lifeledger is at $url (process $node)
Its key is $key
Its validators are processes ${validators[*]}, and it needs two of them.

Take a proof of your balance, stop everything with Ctrl-C, and check it offline:

  export LIFELEDGER_NODE=$url
  lifeledger keygen
  lifeledger evolve --game 0
  lifeledger account --policy $data/policy
  lifeledger proof --account ACCOUNT --output balance.proof
  lifeledger verify balance.proof --key '$key' --policy $data/policy

Kill one validator, and seals go on. Kill two, and moves go on while seals wait. Data and logs stay in $data.
END
wait "$node"
