// Nothing is spent but what the screen shows, once, and by a press that was meant.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { SigningKey } from "@sdk/ledger/keys";
import type { Balance } from "@sdk/ledger/types";
import { button, follow, holds, press, scenario, sees, type Stage } from "./support/browser";
import { evolves } from "./support/node";
import { Proxy } from "./support/proxy";
import { dropMoves, holdBack, isEnabled } from "./support/spending";

const FAILING = { requestsFail: true };

/** A player with five credits, who has filled in a payment of two. */
async function aboutToPay({ node, open }: Stage) {
  const friend = await node.strangerPlays(evolves(1));
  const link = await Proxy.to(node);
  const page = await open("/games/0", { via: link });
  for (let i = 0; i < 5; i++) await press(page, "Evolve");
  await holds(page, "5 credits");
  const fillIn = async (tab: Page) => {
    await tab.locator(".wallet-link").click();
    await tab.getByLabel("To account").fill(friend);
    await tab.getByLabel("Amount").fill("2");
    return tab;
  };
  link.posts.length = 0;
  return {
    link,
    friend,
    page: await fillIn(page),
    secondTab: async () => fillIn(await open("/help", { context: page.context(), via: link })),
    paid: async (account = friend) => (await node.get<Balance>(`/v1/accounts/${account}`)).credits,
  };
}

scenario("a correction during the check stops the payment", {}, async (stage) => {
  const { page, friend, paid } = await aboutToPay(stage);
  const another = await stage.node.strangerPlays(evolves(1));
  for (const correct of [
    () => page.getByLabel("Amount").fill("1"),
    () => page.getByLabel("To account").fill(another),
    () => press(page, "A token").then(() => press(page, "Credits")),
    () => follow(page, "Help").then(() => page.locator(".wallet-link").click()),
  ]) {
    await page.getByLabel("To account").fill(friend);
    await page.getByLabel("Amount").fill("2");
    const check = await holdBack(page, new RegExp(`/accounts/${friend}$`));
    await press(page, "Send");
    await check.asked;
    await correct();
    await sees(page, `Stopped before sending 2 credits to ${friend}`);
    await check.release();
  }
  await page.getByLabel("To account").fill(another);
  await page.getByLabel("Amount").fill("1");
  await press(page, "Send");
  await sees(page, "Sent 1 credit");
  assert.deepEqual([await paid(), await paid(another)], [0, 1]);
});

scenario("a question names the payment, and its button is off when it appears", {}, async (stage) => {
  const { page, paid } = await aboutToPay(stage);
  const { account } = new SigningKey();
  await page.getByLabel("To account").fill(account);
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const confirm = document.querySelector<HTMLElement>("[role=alertdialog] button:last-child");
      if (confirm) observer.disconnect();
      confirm?.click();
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  await press(page, "Send");
  await page.getByRole("alertdialog").getByText(`Send 2 credits to ${account}?`).waitFor();
  await isEnabled(button(page, "Send anyway"));
  assert.equal(await paid(account), 0);
  await press(page, "Send anyway");
  await sees(page, "Sent 2 credits");
});

scenario("a pending payment locks its form, and turns Send off in every tab", FAILING, async (stage) => {
  const { link, page, secondTab, paid } = await aboutToPay(stage);
  const other = await secondTab();
  const repair = dropMoves(link);
  await press(page, "Send");
  await sees(other, "asked to send 2 credits");
  assert.ok(await button(other, "Send").isDisabled());
  for (const field of ["To account", "Amount"]) assert.ok(!(await page.getByLabel(field).isEditable()));

  repair();
  await sees(other, "Sent 2 credits");
  await isEnabled(button(other, "Send"));
  assert.equal(await other.getByLabel("Amount").inputValue(), "");
  assert.equal(await paid(), 2);
});

scenario("a payment's failure shows in every tab", {}, async (stage) => {
  const { link, page, secondTab } = await aboutToPay(stage);
  const other = await secondTab();
  link.script = () =>
    Promise.resolve(JSON.stringify({ results: [{ status: 403, code: "read_only", detail: "" }] }));
  await press(page, "Send");
  await sees(other, "Failed: This node is read-only");
  await isEnabled(button(other, "Send"));
});

scenario("another tab finishes the payment of a tab that is closed", FAILING, async (stage) => {
  const { link, page, secondTab, paid } = await aboutToPay(stage);
  const other = await secondTab();
  const repair = dropMoves(link);
  await press(page, "Send");
  await other.locator(".pending").getByText("pending", { exact: true }).waitFor();
  await page.close();
  repair();
  await sees(other, "Sent 2 credits");
  assert.deepEqual([await paid(), new Set(link.posts).size], [2, 1]);
});

scenario(
  "a payment that waits to be signed shows in every tab, and fails with its own",
  FAILING,
  async (stage) => {
    const { link, page, friend, secondTab, paid } = await aboutToPay(stage);
    const other = await secondTab();
    const repair = dropMoves(link);
    await follow(page, "Infinite");
    await press(page, "Evolve");
    await page.locator(".wallet-link").click();
    await page.getByLabel("To account").fill(friend);
    await page.getByLabel("Amount").fill("2");
    await press(page, "Send");
    await other.locator(".pending").getByText("waiting", { exact: true }).waitFor();
    assert.ok(await button(other, "Send").isDisabled());

    await page.close();
    repair();
    await sees(other, "Failed: Its tab was closed or asleep before it was signed");
    await holds(other, "1 token");
    await isEnabled(button(other, "Send"));
    assert.equal(await paid(), 0);
  },
);

scenario("a second try in another tab withdraws a check that hangs", {}, async (stage) => {
  const { page, friend, secondTab, paid } = await aboutToPay(stage);
  const other = await secondTab();
  const check = await holdBack(page, new RegExp(`/accounts/${friend}$`));
  await press(page, "Send");
  await check.asked;
  await press(other, "Send");
  await sees(other, "Sent 2 credits");
  await check.release();

  // Moves are made in order, so a second payment would come before this one.
  await follow(page, "Infinite");
  await press(page, "Evolve");
  await holds(page, "1 token");
  assert.equal(await paid(), 2);
});
