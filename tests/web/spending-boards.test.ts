// Give life and Spawn spend only what the screen shows, and their buttons stay in place.
import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import type { Generation } from "@sdk/ledger/types";
import { button, clickCell, holds, press, scenario, sees, type Stage } from "./support/browser";
import { evolves } from "./support/node";
import { Proxy } from "./support/proxy";
import { dropMoves, holdBack, isDisabled, isEnabled } from "./support/spending";

const FAILING = { requestsFail: true };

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
  await sees(page, /choose empty cells|You gave life to 1 cell/);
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

scenario(
  "Give life waits for the player's own step, and for no board but the previewed one",
  {},
  async (stage) => {
    const { page } = await aboutToGiveLife(stage);
    const step = await holdBack(page, /transactions\/batch/);
    await isEnabled(button(page, "Give life to 1 cell"));
    await press(page, "Evolve");
    await step.asked;
    await isDisabled(button(page, "Give life to 1 cell"));
    await step.release();
    await sees(page, "Still changing, for about 67 more");

    // From here on no forecast arrives, as on a slow phone with a large board.
    await page.evaluate(() => (Worker.prototype.postMessage = () => undefined));
    await stage.node.strangerPlays(evolves(1));
    await sees(page, "In generation 4: Dies out");
    await press(page, "Give life to 1 cell");
    await sees(page, "The board moved on first, so nothing was spent");
    await holds(page, "3 tokens");
  },
);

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
