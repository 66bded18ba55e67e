// A move is logged once, despite lost replies, reloads and double clicks.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import type { Balance, LedgerInfo } from "@sdk/ledger/types";
import { button, holds, press, scenario, sees, type Stage } from "./support/browser";
import { evolves, type TestNode } from "./support/node";
import { gate, Proxy } from "./support/proxy";

const FAILING = { requestsFail: true };

const sizeOf = async (node: TestNode) => (await node.get<LedgerInfo>("/v1/ledger")).size;

const isPending = (page: Page) => page.locator(".pending").getByText("pending", { exact: true }).waitFor();
const isSettled = (page: Page) => page.locator(".pending").waitFor({ state: "detached" });

/** A player with three credits, who has filled in a payment of one. */
async function aboutToPay({ node, open }: Stage) {
  const friend = await node.strangerPlays(evolves(1));
  const link = await Proxy.to(node);
  const page = await open("/games/0", { via: link });
  for (let i = 0; i < 3; i++) await press(page, "Evolve");
  await holds(page, "3 credits");
  await page.goto(`/accounts/${friend}`);
  await holds(page, "3 credits");
  await page.getByLabel("Amount").fill("1");
  link.posts.length = 0;
  return { link, page, paid: async () => (await node.get<Balance>(`/v1/accounts/${friend}`)).credits };
}

scenario("an evolve whose reply is lost is logged once", FAILING, async ({ node, open }) => {
  const link = await Proxy.to(node);
  // Chromium sends it again by itself at first, and the page only later.
  for (const losses of [1, 8]) {
    const page = await open("/", { via: link });
    const before = await sizeOf(node);
    link.posts.length = 0;
    link.script = async (forward, nth) => {
      const reply = await forward();
      return nth > losses ? reply : undefined;
    };
    await press(page, "Evolve");
    await holds(page, "1 token");
    await isSettled(page);
    assert.equal(await page.locator(".failed").count(), 0);
    assert.equal(await sizeOf(node), before + 1);
    assert.deepEqual([link.posts.length, new Set(link.posts).size], [losses + 1, 1]);
  }
});

scenario("a payment whose reply is lost is made once", FAILING, async (stage) => {
  const { link, page, paid } = await aboutToPay(stage);
  link.script = async (forward, nth) => {
    const reply = await forward();
    return nth > 1 ? reply : undefined;
  };
  await press(page, "Send");
  await sees(page, "Sent 1 credit");
  assert.equal(await paid(), 1);
});

scenario(
  "a move that was logged is not called failed, whatever is said of it",
  FAILING,
  async ({ node, open }) => {
    const link = await Proxy.to(node);
    const page = await open("/", { via: link });
    const refusal = JSON.stringify({ results: [{ status: 403, code: "read_only", detail: "" }] });
    link.script = (forward) => forward().then(() => refusal);
    await press(page, "Evolve");
    await holds(page, "1 token");
    await isSettled(page);
    assert.equal(await page.locator(".failed").count(), 0);

    // This one is refused, and reaches the node later all the same.
    let deliver = () => Promise.resolve("");
    link.script = (forward) => Promise.resolve(refusal).finally(() => (deliver = forward));
    await press(page, "Evolve");
    await sees(page, "Failed: This node is read-only");
    await deliver();
    await sees(page, "has been made after all");
    assert.equal(await page.locator(".failed").count(), 0);
  },
);

scenario("a false bad_nonce gets no payment signed twice", {}, async (stage) => {
  const { link, page, paid } = await aboutToPay(stage);
  link.script = async (forward, nth) => {
    await forward();
    // Too late, or else first too early and then too late.
    const expected = link.posts.length === 2 ? 0 : 3 + nth;
    return JSON.stringify({ results: [{ status: 409, code: "bad_nonce", detail: "sign again", expected }] });
  };
  for (const payments of [1, 2]) {
    await page.getByLabel("Amount").fill("1");
    await press(page, "Send");
    await page.locator("input[name=number]:invalid").waitFor();
    assert.equal(await paid(), payments);
    assert.equal(await page.locator(".failed").count(), 0);
  }
});

scenario("a falsely high nonce gets no payment signed twice", {}, async (stage) => {
  const { link, page, paid } = await aboutToPay(stage);
  link.lie = (path, body) =>
    /accounts\/\w+$/.test(path) ? body.replace(/"nonce": ?3\b/, '"nonce":4') : body;
  await press(page, "Send");
  await page.locator("input[name=number]:invalid, .failed").first().waitFor();
  // The node has kept all that was signed, and logs whatever has become valid.
  for (const body of link.posts)
    await fetch(`${stage.node.url}/v1/transactions/batch`, { method: "POST", body });
  assert.equal(await paid(), 0);
  await sees(page, "refused this move as out of order");
});

for (const reached of [true, false]) {
  scenario(
    `a double click pays once, pending across a reload, when the node ${reached ? "has" : "lacks"} it`,
    FAILING,
    async (stage) => {
      const { link, page, paid } = await aboutToPay(stage);
      const [sent, arrive] = gate();
      const [released, release] = gate();
      link.script = async (forward, nth) => {
        if (nth === 1 && reached) await forward();
        arrive();
        await released;
        return nth === 1 ? undefined : forward();
      };
      await button(page, "Send").dblclick();
      await sent;
      await isPending(page);
      assert.equal(await page.locator("button:focus[aria-disabled=true]").innerText(), "Send");
      await page.reload();
      await isPending(page);
      await sees(page, /asked to send 1 credit to/);
      assert.ok(await button(page, "Send").isDisabled());

      release();
      await sees(page, "Your pending move was made");
      assert.equal(await paid(), 1);
      assert.equal(new Set(link.posts).size, 1);
      await page.reload();
      await holds(page, "2 credits");
      assert.ok(await button(page, "Send").isEnabled());
    },
  );
}

scenario("a second click pays nothing, in the same instant or after the receipt", {}, async (stage) => {
  const { link, page, paid } = await aboutToPay(stage);
  await button(page, "Send").evaluate((element: HTMLElement) => [0, 1].forEach(() => element.click()));
  await sees(page, "Sent 1 credit");
  await press(page, "Send");
  await page.locator("input[name=number]:invalid:focus").waitFor();
  assert.deepEqual([await paid(), link.posts.length], [1, 1]);
});

scenario("a payment that another tab has called failed is never logged", FAILING, async (stage) => {
  const { link, page, paid } = await aboutToPay(stage);
  await press(page, "Send");
  await sees(page, "Sent 1 credit");
  const other = await stage.open("/games/0", { context: page.context(), via: link });
  await press(other, "Evolve");
  await holds(other, "3 credits");

  // The first tab's nonce is stale now, and it is slow to learn who took it.
  const [asked, ask] = gate();
  const [answered, answer] = gate();
  await page.route(/transactions\?limit=1&/, async (route) => {
    ask();
    await answered;
    await route.continue();
  });
  await page.getByLabel("Amount").fill("1");
  await press(page, "Send");
  await asked;
  await other.goto("/account");
  await sees(other, "Failed: Another move of this wallet went first");
  await page.waitForFunction(() => !Object.keys(localStorage).some((name) => name.includes("move:")));
  answer();
  await sees(page, "Failed: Another move of this wallet went first");
  assert.equal(await paid(), 1);
});

scenario("two tabs that sign the very same bytes still make two moves", {}, async ({ node, open }) => {
  const link = await Proxy.to(node);
  const first = await open("/", { via: link });
  await press(first, "Evolve");
  await holds(first, "1 token");

  // Both tabs' clocks stand still at one time, and the first expiry that each draws is the same.
  const time = Date.now();
  const context = first.context();
  await context.route("**/v1/ledger", async (route) =>
    route.fulfill({ json: { ...(await node.get<LedgerInfo>("/v1/ledger")), time } }),
  );
  await context.addInitScript((now) => {
    Date.now = () => now;
    const draw = crypto.getRandomValues.bind(crypto);
    let draws = 0;
    crypto.getRandomValues = (array) => (array.byteLength === 4 && draws++ === 0 ? array : draw(array));
  }, time);
  await first.reload();
  const second = await open("/", { context, via: link });

  const [oneSent, sendOne] = gate();
  const [bothSent, sendBoth] = gate();
  link.script = async (forward, nth) => {
    (nth === 2 ? sendOne : sendBoth)();
    await bothSent;
    return forward();
  };
  await press(first, "Evolve");
  await oneSent;
  await press(second, "Evolve");
  await Promise.all([holds(first, "3 tokens"), holds(second, "3 tokens")]);
  await Promise.all([isSettled(first), isSettled(second)]);
  assert.equal(await sizeOf(node), 4);
});
