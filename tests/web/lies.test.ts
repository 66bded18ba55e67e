// A proxy lies to a real browser. The badge must not call the screen proved, and the alarm must last.
import assert from "node:assert/strict";
import { boardHash, boardOf } from "@sdk/ledger/rows";
import type { Generation, LedgerInfo } from "@sdk/ledger/types";
import { badgeSays, isAlarmed, press, save, scenario } from "./support/browser";
import { FRIEND, LYING, soonAlarmed, soonVerified } from "./support/lies";
import { evolves, spawnOf } from "./support/node";
import { Proxy } from "./support/proxy";

type Edit = (body: string) => string;
const swap =
  (from: string | RegExp, to: string): Edit =>
  (body) =>
    body.replace(from, to);
/** A block in the corner of every board, with the hash to match. It keeps to the rule too. */
const addBlock: Edit = (body) =>
  JSON.stringify(JSON.parse(body), (_, value: Partial<Generation> | null) => {
    if (!value?.board_hash || !value.rows) return value;
    const rows = [...value.rows.slice(0, 28), 3 << 28, 3 << 28, 0, 0];
    return { ...value, rows, board_hash: boardHash(boardOf(rows)) };
  });

/** A page, the reads that are altered, how, and what the alarm says. */
const LIES: [string, RegExp, Edit, RegExp][] = [
  ["/accounts/ME", /accounts\/\w+$/, swap('"credits":2', '"credits":200'), /a balance of account/],
  ["/accounts/ME", /accounts\/\w+$/, swap('"credits":2', '"credits":1'), /a balance of account/],
  ["/accounts/ME", /tokens\?/, swap('"token":4', '"token":5'), /token 5 falsely/],
  ["/accounts/ME", /statement/, swap('"credits":3', '"credits":4'), /entry \d falsely/],
  ["/accounts/ME", /statement/, swap('"unused_tokens":4', '"unused_tokens":1'), /entry \d falsely/],
  ["/tokens/2", /tokens\/2$/, swap(/"used":\{.*\}\}/, '"used":null}'), /token 2 falsely/],
  ["/", /latest=/, addBlock, /generation 5 of Infinite falsely/],
  ["/games/infinite/generations/3", /from=/, addBlock, /generation 3 of Infinite falsely/],
  [
    "/games/infinite/generations/2",
    /from=/,
    swap(/"rows":\[0/, '"rows":[7'),
    /Generation 2 of Infinite does not follow the rule/,
  ],
  ["/games/1", /games\/1$/, swap('"entry":2', '"entry":3'), /the entry that spawned Game 1 falsely/],
  ["/tokens/3", /tokens\/3$/, () => "null", /the absence of token 3 falsely/],
  ["/games", /games\?/, addBlock, /of Game \d falsely/],
  ["/fame", /games\?/, swap(/"owner":"\w+"/, `"owner":"${FRIEND}"`), /of Game 1 falsely/],
  ["/games/1", /games\/1$/, swap("B3/S23", "B36/S23"), /of Game 1 falsely/],
  ["/ledger", /entries\?/, swap('"amount":1', '"amount":9'), /entry 4 falsely/],
  [
    "/ledger",
    /entries\?/,
    swap('"index":4', '"index":40'),
    /entry 40, but keeps signing a log that ends before it/,
  ],
  ["/entries/1", /entries\/1$/, swap('"nonce":0', '"nonce":1'), /entry 1 falsely/],
  ["/", /proofs/, swap("\\n5\\n", "\\n6\\n"), /checkpoint is not signed by the ledger's key/],
  ["/", /proofs/, swap(/(record game infinite \S+ \S+) 5/, "$1 6"), /false proof of game infinite/],
  [
    "/ledger",
    /proofs/,
    swap(/("text":"[^"]*","path":\[")\w{8}/, "$100000000"),
    /is not in the log that it signed/,
  ],
];

scenario("each lie about a board, a balance, a token or a row is caught", LYING, async ({ node, open }) => {
  const player = node.stranger();
  await player(evolves(4));
  await player([...evolves(3, 0), spawnOf(7)]);
  await player([{ call: "give_life", token: 2, row: 0, col: 0 }]);
  await player([
    { call: "send_credits", amount: 1, to: FRIEND },
    { call: "send_token", token: 5, to: FRIEND },
  ]);
  const { owner } = await node.get<{ owner: string }>("/v1/games/1");
  const { key } = await node.get<LedgerInfo>("/v1/ledger");

  const link = await Proxy.to(node);
  const page = await open("/help", { via: link });
  for (const [address, reads, edit, alarm] of LIES) {
    const path = address.replace("ME", owner);
    if (new URL(page.url()).pathname !== path) await page.goto(path);
    await soonVerified(page);
    link.lie = (read, body) => (reads.test(read) ? edit(body) : body);
    await page.reload();
    await soonAlarmed(page, alarm);

    link.lie = (_, body) => body;
    await page.reload();
    await isAlarmed(page, alarm);
    await badgeSays(page, "Check failed");
    if (alarm.source.endsWith("falsely"))
      assert.equal((await node.cli("verify", await save(page, "Save the evidence"), "--key", key)).ok, true);
    await Promise.all([page.waitForEvent("load"), press(page, "Dismiss the warning")]);
    await soonVerified(page);
  }
});
