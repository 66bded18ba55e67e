// All of an account's keys share one nonce.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { SigningKey } from "@sdk/ledger/keys";
import { idOf, sign, signedText } from "@sdk/ledger/transaction";
import type { Balance, Call, Transaction } from "@sdk/ledger/types";
import { Bot } from "./support/bot";
import {
  button,
  clickCell,
  follow,
  holds,
  press,
  scenario,
  sees,
  visit,
  type Stage,
} from "./support/browser";
import { skippingTime } from "./support/clock";
import { giveWords, importWallet, rolesOf } from "./support/devices";
import { FRIEND } from "./support/lies";
import { evolves, type TestNode } from "./support/node";
import { Proxy } from "./support/proxy";
import { slowLinkTo } from "./support/slow-link";

const FAILING = { requestsFail: true };
/** This many moves at once, as often as the node takes them, use all of an address's 200 calls a second. */
const THIEFS_BATCH = 4;
const THIEFS_PATIENCE_MS = 180_000;

const heldBy = (node: TestNode, account: string) => node.get<Balance>(`/v1/accounts/${account}`);

async function accountWithTwoDevices(node: TestNode) {
  const owner = new Bot(node);
  const devices = [0, 1].map(() => new SigningKey().playingAs(owner.account)) as [SigningKey, SigningKey];
  await owner.play([devices.map(({ publicKey }): Call => ({ call: "grant", key: publicKey, role: "full" }))]);
  return { owner, devices };
}

async function playingWith(key: SigningKey, { open }: Stage, via?: Proxy) {
  const page = await open("/account", { via });
  await importWallet(page, key);
  await sees(page, "Wallet imported");
  await visit(page, "/games/0");
  return page;
}

scenario("two devices and a second tab move at once, and each move lands once", {}, async (stage) => {
  const { owner, devices } = await accountWithTwoDevices(stage.node);
  const [one, other] = [await playingWith(devices[0], stage), await playingWith(devices[1], stage)];
  const pages = [one, other, await stage.open("/games/0", { context: one.context() })];
  for (let i = 0; i < 4; i++) await Promise.all(pages.map((page) => press(page, "Evolve")));
  for (const page of pages) {
    await holds(page, "12 credits");
    await page.locator(".pending").first().waitFor({ state: "detached" });
    assert.equal(await page.locator(".failed").count(), 0);
  }
  assert.equal((await heldBy(stage.node, owner.account)).nonce, 13);
});

scenario(
  "a move that the node signs itself is no proof that a nonce was used",
  { ...FAILING, skipsTime: true },
  async (stage) => {
    const { owner, devices } = await accountWithTwoDevices(stage.node);
    const link = await Proxy.to(stage.node);
    const page = await playingWith(devices[0], stage, link);
    link.script = async (forward, nth) => {
      await forward();
      const { transactions } = JSON.parse(link.posts[nth - 1] ?? "") as { transactions: [Transaction] };
      const [{ ledger, nonce }] = transactions;
      const transaction = sign(new SigningKey().playingAs(owner.account), {
        ledger,
        nonce,
        calls: evolves(1, 0),
      });
      const record = { id: idOf(signedText(transaction)), index: 1 + nth, time: 1, transaction, events: [] };
      link.lie = (path, body) =>
        path.includes("/transactions?limit=1&")
          ? JSON.stringify({ transactions: [record], next: null })
          : body;
      return JSON.stringify({
        results: [{ status: 409, code: "bad_nonce", detail: "", expected: nonce + 1 }],
      });
    };
    await press(page, "Evolve");
    await skippingTime(page, sees(page, "Failed: The node refused this move as out of order"));
    assert.deepEqual([link.posts.length, (await heldBy(stage.node, owner.account)).credits], [1, 1]);
  },
);

scenario(
  "a device that keeps losing the nonce says so, and its move lands at most once",
  {},
  async (stage) => {
    const { owner, devices } = await accountWithTwoDevices(stage.node);
    const link = await Proxy.to(stage.node);
    const page = await playingWith(devices[0], stage, link);
    link.script = (forward) => owner.play([evolves(1)]).then(forward);
    await press(page, "Evolve");
    await sees(page, "keeps moving first. Still trying");
    await sees(page, "Failed: Another device or bot of your account keeps moving first");

    const last = link.posts.length + 5;
    link.script = (forward, nth) => (nth < last ? owner.play([evolves(1)]).then(forward) : forward());
    await press(page, "Evolve");
    await sees(page, "Your move got through");
    assert.equal((await heldBy(stage.node, owner.account)).credits, 1);
  },
);

scenario("a device whose token another has just spent takes the next, and only once", {}, async (stage) => {
  const { owner, devices } = await accountWithTwoDevices(stage.node);
  await owner.play([evolves(6)]); // These earn tokens 2 to 7.
  const link = await Proxy.to(stage.node);
  const page = await playingWith(devices[0], stage, link);
  await follow(page, "Infinite");
  const unusedTokens = async () => (await heldBy(stage.node, owner.account)).unused_tokens;
  const sendAway = (token: number) => owner.catchUpAndPlay({ call: "send_token", token, to: FRIEND });
  async function giveLifeAfter(other: () => Promise<unknown>) {
    const first = link.posts.length + 1;
    link.script = (forward, nth) => (nth === first ? other().then(forward) : forward());
    await press(page, "Give life to 1 cell");
  }

  await clickCell(page, 0, 0);
  await giveLifeAfter(() => sendAway(2));
  await holds(page, "4 tokens");
  await sees(page, "You gave life to 1 cell.");

  // The node makes the move, lets the cell die, and then says that the token was used before.
  await clickCell(page, 0, 4);
  await page.getByLabel("Give life even if the board moves on first").check();
  const lied = link.posts.length + 1;
  link.script = async (forward, nth) => {
    const reply = await forward();
    if (nth !== lied) return reply;
    await stage.node.strangerPlays(evolves(1));
    return JSON.stringify({ results: [{ status: 422, code: "token_used", detail: "", call: 0 }] });
  };
  await press(page, "Give life to 1 cell");
  await sees(page, "You gave life to 1 cell.");
  assert.equal(await unusedTokens(), 3);

  await clickCell(page, 0, 8);
  await giveLifeAfter(async () => {
    for (const token of [5, 6, 7]) await sendAway(token);
  });
  await sees(page, "Failed: Another device of your account has just used or sent a token");
  await button(page, "Give life to 1 cell").waitFor();
});

scenario(
  "a device signs in while another key moves ahead of every request, and a reply is lost",
  FAILING,
  async ({ node, open }) => {
    const { owner } = await accountWithTwoDevices(node);
    await owner.play([evolves(1)]);
    const link = await Proxy.to(node);
    const page = await open("/sign-in", { via: link });
    let hasLanded = false;
    link.script = async (forward) => {
      if (!hasLanded) await owner.play([evolves(1, 0), evolves(1, 0)]);
      const reply = await forward();
      hasLanded ||= reply.includes('"index"');
      return reply.includes('"index"') ? undefined : reply;
    };
    await giveWords(page, "Sign in", owner.wallet);
    await sees(page, "This device is signed in");
    assert.deepEqual(await rolesOf(node, owner.account), ["full", "full", "full", "owner"]);
    assert.equal((await heldBy(node, owner.account)).nonce, owner.moves + 1);
  },
);

scenario(
  "a revocation lands over a slow link while the stolen key moves at full speed",
  FAILING,
  async ({ node, open }) => {
    const { owner, devices } = await accountWithTwoDevices(node);
    const page = await open(`/accounts/${owner.account}/keys`, { via: await slowLinkTo(node) });
    await press(page, `Revoke ${devices[0].publicKey.slice(0, 8)}`);
    const runs: number[] = [];
    page.on("request", (request) => {
      if (request.method() === "POST")
        runs.push((request.postDataJSON() as { transactions: [] }).transactions.length);
    });

    const thief = new Bot(node, devices[0]);
    async function steal(): Promise<void> {
      for (let nonce = 1, deadline = Date.now() + THIEFS_PATIENCE_MS; Date.now() < deadline;) {
        await sleep(5);
        const reply = await thief.send(Array<Call[]>(THIEFS_BATCH).fill(evolves(1, 0)), nonce);
        if (reply.includes("bad_signer")) return;
        nonce += reply.split('"duplicate"').length - 1;
      }
      assert.fail("The stolen key still works.");
    }
    await Promise.all([steal(), giveWords(page, "Revoke", owner.wallet)]);
    await sees(page, "is revoked");
    assert.deepEqual(await rolesOf(node, owner.account), ["full", "owner"]);
    assert.ok(
      runs[0] === 1 && runs.length > 1,
      `The first try must be starved, but the runs were ${runs.join()}.`,
    );
  },
);

scenario(
  "a revocation whose reply is lost is found, and a false one is not believed",
  FAILING,
  async ({ node, open }) => {
    const { owner, devices } = await accountWithTwoDevices(node);
    const link = await Proxy.to(node);
    const page = await open(`/accounts/${owner.account}/keys`, { via: link });
    await press(page, `Revoke ${devices[0].publicKey.slice(0, 8)}`);
    link.script = () =>
      Promise.resolve(JSON.stringify({ results: [{ status: 422, code: "unknown_key", detail: "" }] }));
    await giveWords(page, "Revoke", owner.wallet);
    await sees(page, "its seal still has it");

    // Chromium resends the same bytes by itself, so every reply to them is lost.
    link.script = async (forward, nth) => {
      const reply = await forward();
      return link.posts[nth - 1] === link.posts[1] ? undefined : reply;
    };
    await giveWords(page, "Revoke", owner.wallet);
    await sees(page, "is revoked");
    assert.equal((await heldBy(node, owner.account)).nonce, 2);
  },
);
