// A player for Infinite that needs only Node.js 18. It evolves, then gives life to a cell beside a live one.
//
//   node bot.mjs http://127.0.0.1:8620 wallet.pem [ROUNDS]

/* global console, fetch */
import { Buffer } from "node:buffer";
import { createPrivateKey, createPublicKey, randomInt, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

const [node, wallet, rounds = "1"] = process.argv.slice(2);
const key = createPrivateKey(readFileSync(wallet));
const sender = createPublicKey(key).export({ type: "spki", format: "der" }).subarray(-32).toString("hex");

const get = async (path) => (await fetch(node + path)).json();

/** Signs and submits the calls. Returns a receipt, or an error object with a `code`. */
async function play(calls) {
  const { id: ledger, time } = await get("/v1/ledger");
  const { nonce } = await get(`/v1/accounts/${sender}`);
  const expires = time + 240_000 + randomInt(60_000);
  // This works because the calls below list their fields in the protocol's order.
  const lines = calls.map((call) => Object.values(call).join(" "));
  const head = ["lifeledger/1 transaction", `ledger ${ledger}`, `sender ${sender}`, `nonce ${nonce}`];
  const text = [...head, `expires ${expires}`, ...lines, ""].join("\n");
  const signature = sign(null, Buffer.from(text), key).toString("hex");
  const body = JSON.stringify({ ledger, sender, nonce, expires, calls, signature });

  // A transaction is applied at most once, so sending it again is always safe. A 429 says when our turn comes.
  for (let failures = 0; failures < 60; ) {
    const sent = fetch(`${node}/v1/transactions`, { method: "POST", body });
    const reply = await sent.then((response) => response.json()).catch(() => ({ status: 503 }));
    if (reply.status === 503) failures++;
    else if (reply.status !== 429) return reply;
    await sleep(reply.retry_after_ms ?? 1000);
  }
  throw new Error("the node never answered");
}

/** The first dead cell to the right of a live one. Column 0 is a row's highest bit. */
function chooseCell(rows) {
  const dim = rows.length;
  const alive = (row, col) => (BigInt(rows[row]) >> BigInt(dim - 1 - col)) & 1n;
  for (let row = 0; row < dim; row++) {
    for (let col = 1; col < dim; col++) if (alive(row, col - 1) && !alive(row, col)) return { row, col };
  }
  return { row: 0, col: 0 };
}

for (let round = 0; round < Number(rounds); round++) {
  const evolved = await play([{ call: "evolve", game: "infinite" }]);
  if (evolved.code) throw new Error(evolved.detail);

  const { generation, rows } = await get("/v1/games/infinite");
  const { row, col } = chooseCell(rows);
  const revived = await play([
    { call: "expect", game: "infinite", generation },
    { call: "give_life", token: evolved.events[0].generation, row, col },
  ]);
  console.log(revived.code ? revived.detail : `generation ${generation}: gave life to ${row},${col}`);
}
