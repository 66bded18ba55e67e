// A proxy answers another question than the one asked, or says that there is no such thing.
import assert from "node:assert/strict";
import type { Call, EntryRecord } from "@sdk/ledger/types";
import { Bot } from "./support/bot";
import { BADGE, scenario } from "./support/browser";
import { skippingTime } from "./support/clock";
import { catchAll, LYING, loneCell } from "./support/lies";
import { evolves, spawnOf } from "./support/node";
import { Proxy } from "./support/proxy";

const NOT_FOUND = JSON.stringify({ status: 404, code: "not_found", detail: "there is no such thing" });

scenario("an answer to another question is caught", LYING, async (stage) => {
  const { node } = stage;
  const player = new Bot(node);
  await player.play([evolves(4), [spawnOf(7)], [{ ...spawnOf(15), rule: "B36/S23" } as Call], loneCell(2)]);
  const [first, second] = [
    await node.get<EntryRecord>("/v1/entries/1"),
    await node.get<EntryRecord>("/v1/entries/2"),
  ];
  const answer = (path: string) => async () => JSON.stringify(await node.get(path));
  const [account, byId] = [
    `/accounts/${player.account}`,
    { address: `/search#q=${first.id}`, reads: /transactions\// },
  ];
  await catchAll(stage, [
    { ...byId, edit: () => JSON.stringify(second), alarm: /asked for transaction/ },
    { ...byId, edit: () => JSON.stringify({ ...second, id: first.id }), alarm: /asked for transaction/ },
    { ...byId, edit: () => JSON.stringify({ ...first, index: 2 }), alarm: /entry 2 falsely/ },
    { ...byId, reads: /accounts\//, edit: answer(`/v1${account}`), alarm: /a balance of account/ },
    {
      address: `/search#q=${player.account}`,
      reads: /accounts\/\w+$/,
      edit: answer(`/v1/accounts/${first.id}`),
      alarm: /a balance of account/,
    },
    {
      address: `/search#q=${player.account.slice(0, 8)}`,
      reads: /accounts\?/,
      edit: () => JSON.stringify({ accounts: [first.id] }),
      alarm: /asked for accounts that start/,
    },
    {
      address: "/search#q=game+2",
      reads: /ledger$/,
      edit: (body) => body.replace('"games":3', '"games":2'),
      alarm: /the absence of game 2/,
    },
    {
      address: "/tokens/2",
      reads: /at=/,
      edit: answer("/v1/games/infinite/generations?at=3,4"),
      alarm: /asked for generations of Infinite/,
    },
    { address: "/fame", reads: /games\?/, edit: answer("/v1/games"), alarm: /asked for a list of games/ },
    {
      address: account,
      buttons: [["Tokens", "Unused"]],
      reads: /unused=/,
      edit: answer(`/v1${account}/tokens`),
      alarm: /asked for an account’s unused tokens/,
    },
    { address: "/entries/1", reads: /entries\/1$/, edit: answer("/v1/entries/2"), alarm: /entry 1 falsely/ },
    { address: "/games/1", reads: /games\/1$/, edit: () => NOT_FOUND, alarm: /the absence of game 1/ },
  ]);
});

scenario("a screen with a part that the node withholds is not verified", LYING, async (stage) => {
  const account = await stage.node.strangerPlays([...evolves(3), ...evolves(1, 0)]);
  const link = await Proxy.to(stage.node);
  const page = await stage.open("/help", { via: link });
  for (const [address, reads] of [
    ["/entries/1", /entries\/1$/],
    ["/ledger", /entries\?/],
    [`/accounts/${account}`, /tokens\?/],
    ["/tokens/2", /at=/],
    ["/games/0", /latest=/],
    ["/games/infinite/generations/2", /from=/],
    ["/fame", /from=/],
  ] as const) {
    link.lie = (path, body) => (reads.test(path) ? NOT_FOUND : body);
    await page.goto(address);
    // Two rounds of proofs are complete by the time that a third is asked for.
    for (let round = 0; round < 3; round++) await skippingTime(page, page.waitForRequest("**/v1/proofs*"));
    assert.equal(await page.locator(".trust a").innerText(), BADGE["Not yet proved"], address);
  }
});
