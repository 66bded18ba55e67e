// Nothing is spent but what the screen shows, once, and by a press that was meant.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { SigningKey } from "../../client/web/src/ledger/keys";
import type { Balance, Generation } from "../../client/web/src/ledger/types";
import { button, clickCell, follow, holds, press, scenario, sees, type Stage } from "./support/browser";
import { evolves } from "./support/node";
import { gate, Proxy } from "./support/proxy";

const FAILING = { requestsFail: true };

const isEnabled = (control: Locator) => control.and(control.page().locator(":enabled")).waitFor();
const isDisabled = (control: Locator) => control.and(control.page().locator(":disabled")).waitFor();

/** Drops every move on its way to the node. Returns a function that repairs the link. */
function dropMoves(link: Proxy): () => void {
  link.script = () => Promise.resolve(undefined);
  return () => (link.script = (forward) => forward());
}

/** Holds back a tab's requests to these addresses. `release` lets them go, and waits for the first answer. */
async function holdBack(page: Page, url: RegExp) {
  const [[asked, ask], [released, letGo]] = [gate(), gate()];
  await page.route(url, async (route) => {
    ask();
    await released;
    await route.continue();
  });
  const release = async () => {
    const answered = page.waitForEvent("requestfinished", (request) => url.test(request.url()));
    letGo();
    await answered;
  };
  return { asked, release };
}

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

/** A player with two tokens, who has chosen a cell. */
async function aboutToGiveLife({ node, open }: Stage) {
  const link = await Proxy.to(node);
  const page = await open("/", { via: link });
  for (const tokens of ["1 token", "2 tokens"]) {
    await press(page, "Evolve");
    await holds(page, tokens);
  }
  await clickCell(page, 0, 0);
  return { link, page };
}

async function hasNoChoice(page: Page): Promise<void> {
  await holds(page, "1 token");
  await sees(page, "Choose dead cells on the board");
  await isDisabled(button(page, "Give life"));
}

scenario("the choice clears when its move is logged after a reload", FAILING, async (stage) => {
  const { link, page } = await aboutToGiveLife(stage);
  const repair = dropMoves(link);
  await press(page, "Give life to 1 cell");
  await page.locator(".pending").getByText("pending", { exact: true }).waitFor();
  await page.reload();
  await isDisabled(button(page, "Giving life…"));
  repair();
  await hasNoChoice(page);
});

scenario("the choice is locked in every tab, and clears in every tab", FAILING, async (stage) => {
  const { link, page } = await aboutToGiveLife(stage);
  const other = await stage.open("/", { context: page.context(), via: link });
  await isEnabled(button(other, "Give life to 1 cell"));
  const repair = dropMoves(link);
  await press(page, "Give life to 1 cell");
  await isDisabled(button(other, "Giving life…"));
  await clickCell(other, 5, 5);
  await sees(other, "Your last choice is still pending");
  repair();
  await Promise.all([page, other].map(hasNoChoice));
});

scenario("a choice that changes before it is signed is not paid for", {}, async (stage) => {
  const { page } = await aboutToGiveLife(stage);
  const tokens = await holdBack(page, /\/tokens\?/);
  await press(page, "Give life to 1 cell");
  await tokens.asked;
  await clickCell(page, 0, 0);
  await clickCell(page, 5, 5);
  await tokens.release();
  await sees(page, "Stopped before giving life to 1 cell");
  await press(page, "Give life to 1 cell");
  await hasNoChoice(page);
  const { revived } = await stage.node.get<Generation>("/v1/games/infinite/generations/3");
  assert.deepEqual(
    revived.map(({ row, col }) => [row, col]),
    [[5, 5]],
  );
});

async function middleOf(control: Locator): Promise<[number, number]> {
  const box = await control.boundingBox();
  assert.ok(box);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

scenario("choosing a cell moves neither Evolve nor Give life, on any screen", {}, async ({ open }) => {
  for (const size of [
    "390x664",
    "320x568",
    "360x740",
    "430x932",
    "667x375",
    "844x390",
    "768x1024",
    "1280x800",
  ]) {
    const [width = 0, height = 0] = size.split("x").map(Number);
    const page = await open("/", { device: { viewport: { width, height }, hasTouch: true } });
    const controls = [button(page, "Evolve"), page.getByRole("button", { name: /^Give life/ })] as const;
    await press(page, "Evolve");
    await holds(page, "1 token");
    await page.getByRole("application").scrollIntoViewIfNeeded();
    const before = await Promise.all(controls.map(middleOf));
    await clickCell(page, 3, 3);
    await isEnabled(button(page, "Give life to 1 cell"));
    assert.deepEqual(await Promise.all(controls.map(middleOf)), before, size);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/chosen-${size}.png` });

    await page.touchscreen.tap(...(await middleOf(controls[0])));
    await holds(page, "2 tokens");
    await page.context().close();
  }
});

scenario(
  "Spawn keeps its place when a note beside it goes",
  { flags: ["--spawn-cost", "0"] },
  async ({ open }) => {
    const page = await open("/lab");
    await press(page, "Glider");
    await sees(page, "A ship of 5 cells");
    const top = () =>
      button(page, "Spawn for 0 credits").evaluate((element: HTMLElement) => element.offsetTop);
    await press(page, "Step");
    await sees(page, "Spawn takes generation 0");
    const before = await top();
    await press(page, "Start from this one instead");
    await sees(page, "A ship of 5 cells");
    assert.equal(await top(), before);
  },
);

scenario("a second tap on a message that has closed reaches nothing under it", {}, async ({ open }) => {
  const page = await open("/lab");
  await page.getByLabel("Pattern text").fill("OO\nOO");
  await press(page, "Load text");
  const found = await button(page, "Close the message").evaluate(async (close: HTMLElement) => {
    const { x, y, width, height } = close.getBoundingClientRect();
    close.click();
    await Promise.resolve();
    return document.elementFromPoint(x + width / 2, y + height / 2)?.className;
  });
  assert.equal(found, "toast gone");
  await page.locator(".toast").waitFor({ state: "detached" });
});
