// A start stays in the page until its claim is proved, and its finder keeps the credit whatever the front end does.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import type { CallOf } from "@sdk/ledger/calls";
import { leastShiftHash, shifted } from "@sdk/ledger/claim";
import { boardHash, boardOf, jsonRowsOf, rowsOf } from "@sdk/ledger/rows";
import { sign } from "@sdk/ledger/transaction";
import type { Balance, Game, LedgerInfo, Rows, Transaction } from "@sdk/ledger/types";
import { readWallet } from "@sdk/ledger/wallet-file";
import { endingHash, testLength } from "@sdk/life/ending";
import { LIFE } from "@sdk/life/rule";
import { encodeDraft } from "../../client/web/src/lab/link";
import { Bot } from "./support/bot";
import { accountOf, button, follow, isAlarmed, press, save, scenario, sees, visit } from "./support/browser";
import { skippingTime } from "./support/clock";
import { FREE, LYING } from "./support/lies";
import { evolves, spawnOf, type TestNode } from "./support/node";
import { gate, Proxy } from "./support/proxy";
import { inspect, PHONE } from "./support/screens";

const SPAWN = "Spawn for 0 credits";
/** It outlives game 0. Its rows are numbers that nothing else in a request would have. */
const START = boardOf([
  ...Array<number>(10).fill(0),
  44040192,
  45088768,
  44040192,
  36700160,
  ...Array<number>(18).fill(0),
]);
const LIFESPAN = 1177;

const labWith = (board = START) => `/lab#${encodeDraft({ board, rule: LIFE })}`;

const callIn = (post = "") =>
  (JSON.parse(post) as { transactions?: Transaction[] }).transactions?.[0]?.calls[0];

const sent = <Name extends "claim" | "spawn">(link: Proxy, name: Name) =>
  link.posts.map(callIn).filter((call): call is CallOf<Name> => call?.call === name);

const refusal = (code: string) => JSON.stringify({ results: [{ status: 422, code, detail: "" }] });

const gamesOf = async (node: TestNode, page: Page) =>
  (await node.get<Balance>(`/v1/accounts/${await accountOf(page)}`)).games;

async function keyOf(page: Page) {
  const name = `lifeledger:wallet:${await accountOf(page)}`;
  return readWallet(await page.evaluate((stored) => String(localStorage.getItem(stored)), name));
}

const spawnsAs = (rows: Rows) => ({ call: "spawn" as const, rows });

test("all shifts of a board have the same least shift, which is the lowest of them", () => {
  const order = (a: bigint[], b: bigint[]) =>
    Number(a.map((row, y) => row - (b[y] ?? 0n)).find(Boolean) ?? 0);
  for (let seed = 0; seed < 300; seed++) {
    // Few distinct rows make many ties.
    const board = boardOf([0, 1, 2, 3, 4, 5].map((y) => [0, 9, 1][Math.floor((seed * 7) / 3 ** y) % 3] ?? 0));
    const shifts = Array.from({ length: 36 }, (_, i) => shifted(board, i % 6, Math.floor(i / 6)));
    const least = boardHash(boardOf(shifts.map(rowsOf).sort(order)[0] ?? []));
    for (const shift of [board, shifted(board, seed % 6, seed % 5)])
      assert.equal(leastShiftHash(shift), least);
  }
});

test("a test length is the greatest that fits three quarters of a life", () => {
  const lifespans = [0, 42, 43, 63, 64, 85, 86, 127, 128, 1_000_000];
  assert.deepEqual(lifespans.map(testLength), [undefined, undefined, 32, 32, 48, 48, 64, 64, 96, 524_288]);
});

/** Fails if any request so far could identify the start. */
function assertNothingShown(link: Proxy): void {
  const harmless =
    /^GET \/(lab|assets\/\S+|healthz|v1\/(ledger|events|entries\/0|proofs|rank|names\/lookup|claims\/\w+|accounts\/\w+(\/keys|\/transactions)?))(\?.*)?\n/;
  for (const request of link.requests)
    if (!request.startsWith("POST /v1/transactions/batch")) assert.match(request, harmless);
  assert.equal(sent(link, "claim").length, link.posts.length);
  const rows = rowsOf(START)
    .filter(Boolean)
    .map((row) => new RegExp(`\\b${row}\\b`));
  const hashes = [boardHash(START), leastShiftHash(START), String(endingHash(START, LIFE, LIFESPAN))];
  for (const secret of [...rows, ...hashes, /"salt"|"rows"|cells=\d+,/])
    assert.doesNotMatch(link.requests.join("\n"), new RegExp(secret));
}

scenario(
  "nothing leaves before the claim is proved, and a front end that then spawns the start does not outrank its finder",
  LYING,
  async ({ node, open }) => {
    const link = await Proxy.to(node);
    const page = await open(labWith(), { via: link });
    await sees(page, `Settles after ${LIFESPAN.toLocaleString("en-US")} generations`);
    await sees(page, "it would rank 1 of 2 under B3/S23. Up to 50 cells: 1 of 2.");

    // The front end logs the claim, and then withholds its proof.
    link.lie = (path, body) => (/proofs\?.*entries=/.test(path) ? undefined : body);
    await press(page, SPAWN);
    await skippingTime(page, sees(page, "The node gave no proof that your claim is in its log."));
    await page.reload();
    await sees(page, "The node gave no proof that your claim is in its log.");
    // It names an entry that does not have the claim.
    link.lie = (path, body) => (path.includes("/claims/") ? body.replace('"entry":1', '"entry":0') : body);
    await press(page, SPAWN);
    await isAlarmed(page, "The node said that your claim is in entry 0, and it is not.");
    await Promise.all([page.waitForEvent("load"), press(page, "Dismiss the warning")]);
    await sees(page, "it would rank 1 of 2");
    assertNothingShown(link);

    link.lie = (_, body) => body;
    let stolen: Promise<unknown> | undefined;
    link.script = async (forward, nth) => {
      const { rows } = JSON.parse(link.posts[nth - 1] ?? "") as { rows?: Rows };
      if (rows)
        stolen ??= node.strangerPlays([spawnsAs(rows), spawnsAs(jsonRowsOf(shifted(boardOf(rows), 1, 0)))]);
      await stolen;
      return forward();
    };
    await press(page, SPAWN);
    await sees(
      page,
      "You spawned Game 3. Someone took the same cells after your claim, so your start was shifted.",
    );
    await sees(page, "entry 1, by a claim");
    await follow(page, "1 of 2");
    const ranked = page.locator(".tiles .row strong");
    await ranked.first().waitFor();
    assert.deepEqual(await ranked.allTextContents(), ["Game 3", "Game 0"]);
    for (const game of [1, 2]) assert.equal((await node.get<Game>(`/v1/games/${game}`)).copy_of, 3);
    assert.equal(sent(link, "claim").length, 1);

    await visit(page, labWith(shifted(START, 5, 5)));
    await sees(page, "Opened the link");
    await press(page, SPAWN);
    await sees(page, /You have spawned (a shift of )?this start as Game 3/);
    assert.equal(await gamesOf(node, page), 1);
  },
);

scenario("a front end blocks every try, and the finder's file verifies", LYING, async ({ node, open }) => {
  const link = await Proxy.to(node);
  link.script = async (forward, nth) => {
    const call = callIn(link.posts[nth - 1]);
    // It posts the claim first too, which only makes that earlier.
    if (call) await node.strangerPlays([call.call === "spawn" ? spawnsAs(call.rows) : call]);
    return forward();
  };
  const page = await open(labWith(), { via: link, device: PHONE });
  const file = await save(page, SPAWN);
  await sees(page, /every shift of it that was tried, has been taken. Your claim is saved as entry-1\.claim/);
  assert.equal(new Set(sent(link, "spawn").map(({ rows }) => rows.join())).size, 6);
  assert.equal(await gamesOf(node, page), 0);
  const { key } = await node.get<LedgerInfo>("/v1/ledger");

  await press(page, "Close the message");
  link.script = () => Promise.resolve(refusal("forbidden"));
  await save(page, "Spawn it for 0 credits");
  await sees(page, "This node does not let you do that. Your claim is saved");

  // With a nonce from the future, a spawn could land beside a later one.
  const spawnsBefore = sent(link, "spawn").length;
  await new Bot(node, await keyOf(page)).catchUpAndPlay(...evolves(1));
  link.script = (forward, nth) => (callIn(link.posts[nth - 1]) ? forward() : Promise.resolve(undefined));
  link.lie = (path, body) => (/accounts\/\w+$/.test(path) ? body.replace('"nonce":2', '"nonce":3') : body);
  await press(page, "Close the message");
  await press(page, "Spawn it for 0 credits");
  await skippingTime(page, sees(page, "The node gave no proof of this account’s last move."));
  assert.equal(sent(link, "spawn").length, spawnsBefore + 1, "Only the stored nonce is tried again.");

  link.lie = () => undefined;
  await page.reload();
  await sees(page, "The node cannot be reached");
  await node.kill();
  assert.equal(readFileSync(await save(page, "Save the claim file"), "utf8"), readFileSync(file, "utf8"));
  assert.deepEqual(await inspect(page, "phone claim"), []);
  const verdict = await node.cli("verify", file, "--key", key);
  assert.equal(verdict.status, 0);
  assert.ok(JSON.stringify(verdict).includes(await accountOf(page)));

  page.once("dialog", (dialog) => void dialog.accept());
  await press(page, "Remove");
  await button(page, "Save the claim file").waitFor({ state: "detached" });
});

scenario(
  "an interrupted spawn goes on under its first claim, and is paid for once",
  LYING,
  async ({ node, open }) => {
    const link = await Proxy.to(node);
    const [[claimed, onClaimed], [resumed, onResumed], [closed, onClosed]] = [gate(), gate(), gate()];
    link.script = async (forward) => {
      await forward();
      onClaimed();
      return undefined;
    };
    const first = await open(labWith(), { via: link });
    await press(first, SPAWN);
    await claimed;

    // After a reload, it gets as far as asking for the claim's proof.
    await first.reload();
    link.lie = async (path, body) => {
      if (path.includes("/claims/")) onResumed();
      if (/proofs\?.*entries=/.test(path)) await closed;
      return body;
    };
    link.script = (forward) => forward();
    await resumed;
    const second = await open("/lab", { context: first.context(), via: link });
    await button(second, "Spawning…").waitFor();

    // In the second tab, the appraisal fails, and the front end only pretends to refuse each spawn.
    const withheld: (() => Promise<string>)[] = [];
    link.script = (forward, nth) => {
      if (!callIn(link.posts[nth - 1])) return Promise.resolve(undefined);
      return Promise.resolve(refusal(withheld.push(forward) < 3 ? "duplicate_game" : "forbidden"));
    };
    await first.close();
    onClosed();
    await skippingTime(second, second.waitForEvent("download"));

    // It lets them all through after the next press has found none of them in the log.
    link.script = async (forward, nth) => {
      if (!callIn(link.posts[nth - 1])) return undefined;
      for (const late of withheld.splice(0).reverse()) await late();
      return forward();
    };
    await press(second, "Spawn it for 0 credits");
    await second.waitForURL("**/games/1");
    await sees(second, "entry 1, by a claim");
    assert.equal(await gamesOf(node, second), 1);
    assert.equal(new Set(sent(link, "claim").map(({ hash }) => hash)).size, 1);
    assert.equal((await node.get<LedgerInfo>("/v1/ledger")).size, 3);
  },
);

scenario("a spawn that is no longer wanted does not go on", LYING, async ({ node, open }) => {
  const link = await Proxy.to(node);
  /** Holds back the appraisal, which is the last step before paying, and then drops it. */
  async function whileAppraising(page: Page, meanwhile: () => Promise<unknown>) {
    const [[asked, onAsked], [done, onDone]] = [gate(), gate()];
    link.script = async (forward, nth) => {
      if (callIn(link.posts[nth - 1])) return forward();
      onAsked();
      await done;
      return undefined;
    };
    await press(page, SPAWN);
    await asked;
    await meanwhile();
    onDone();
  }
  const first = await open(labWith(), { via: link, device: PHONE });
  await sees(first, "Settles after");
  const second = await open("/lab", { context: first.context(), via: link });

  await whileAppraising(first, async () => {
    await press(second, "Cancel the spawn");
    await button(first, SPAWN).waitFor();
  });
  await sees(first, "Claimed under B3/S23 in entry 1");
  await second.close();

  // The phone is put away for an hour.
  await whileAppraising(first, () =>
    first.evaluate(() => {
      const now = Date.now;
      Date.now = () => now() + 3_600_000;
    }),
  );
  await sees(first, "The spawn was not finished within 10 minutes, so it was stopped.");
  assert.deepEqual(sent(link, "spawn"), []);
});

scenario(
  "a start is spawned in the open only by choice, and one that was there first is not shifted",
  FREE,
  async ({ node, open }) => {
    const link = await Proxy.to(node);
    link.script = () => Promise.resolve(refusal("malformed"));
    const page = await open(labWith(), { via: link });
    await press(page, SPAWN);
    await press(page, "Do not spawn");

    link.script = (forward) => forward();
    link.lie = (_, body) => body.replace('"protocol":2,', "");
    await page.reload();
    await press(page, SPAWN);
    await sees(page, "it may be lying in order to see your start");
    assertNothingShown(link);
    await press(page, "Spawn in the open");
    await sees(page, "entry 1, with no claim");

    // An open spawn that was pending in an earlier release.
    const { id: ledger } = await node.get<LedgerInfo>("/v1/ledger");
    const transaction = sign(await keyOf(page), { ledger, nonce: 1, calls: [spawnOf(7)] });
    await page.evaluate(
      (move) => localStorage.setItem("lifeledger:move:1-2", move),
      JSON.stringify({ transaction, seenBefore: 0 }),
    );
    link.lie = (_, body) => body;
    await page.goto("/lab");
    await sees(page, "Your pending move was made.");

    const taken = shifted(
      boardOf(transaction.calls.flatMap((call) => (call.call === "spawn" ? call.rows : []))),
      9,
      9,
    );
    await node.strangerPlays([spawnsAs(jsonRowsOf(taken))]);
    await visit(page, labWith(taken));
    await sees(page, "A period-2 oscillator");
    await press(page, SPAWN);
    await sees(page, "This start is taken by Game 3, which was there first.");
    assert.equal(await gamesOf(node, page), 2);
  },
);

scenario(
  "a claim that a successor dropped is made again, and a spawn whose reply is lost is found",
  LYING,
  async ({ node, open }) => {
    const link = await Proxy.to(node);
    const isSpawn = (nth: number) => callIn(link.posts[nth - 1])?.call === "spawn";
    link.script = (forward, nth) => (isSpawn(nth) ? Promise.resolve(refusal("forbidden")) : forward());
    const page = await open(labWith(), { via: link });
    await save(page, SPAWN);
    await node.succeed("successor", 1);
    await Promise.all([page.waitForEvent("load"), press(page, "Follow the successor")]);
    await sees(page, "in entry 1 of another ledger");

    const [logged, onLogged] = gate();
    link.script = async (forward, nth) => {
      const answer = await forward();
      if (!isSpawn(nth)) return answer;
      onLogged();
      return undefined;
    };
    await press(page, SPAWN);
    await logged;
    await page.reload();
    link.script = (forward) => forward();
    await skippingTime(page, page.waitForURL("**/games/1"));
    await sees(page, "entry 2, by a claim");
    const [one, other] = sent(link, "claim");
    assert.deepEqual([other, await gamesOf(node, page)], [one, 1]);
  },
);
