// Infinite explains itself, from the first screen to the first shape.
import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { boardOf } from "@sdk/ledger/rows";
import type { Call, Generation } from "@sdk/ledger/types";
import { Bot } from "./support/bot";
import { button, clickCell, follow, holds, press, scenario, sees, seesGeneration } from "./support/browser";
import { evolves } from "./support/node";
import { PHONE } from "./support/screens";
import { holdBack, isEnabled } from "./support/spending";

const shape = (page: Page, name: string | RegExp) =>
  page.getByRole("group", { name: "Shapes" }).getByRole("button", { name });

/** Whether it is wholly on the screen, with nothing on top of it. */
const isInSight = (locator: Locator) =>
  locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isOnTop = (y: number) => element.contains(document.elementFromPoint((left + right) / 2, y));
    return isOnTop(top + 2) && isOnTop(bottom - 2);
  });

const hasFocus = (control: Locator) => control.and(control.page().locator(":focus")).waitFor();

const revivedIn = ({ revived }: Generation) => revived.map(({ row, col }) => `${row},${col}`).sort();

scenario("on a phone, hints lead from the first screen to a shape", {}, async ({ node, open }) => {
  await node.strangerPlays(evolves(40), 2);
  const page = await open("/", { device: PHONE });
  const firstScreen = [
    page.getByText("Conway’s Game of Life, on one shared board."),
    page.getByRole("application"),
    page.getByRole("list", { name: "Colours of the cells" }),
    page.getByText("Settled since generation 71. Add a shape!"),
    page.getByText("Press Evolve."),
    button(page, "Evolve"),
  ];
  for (const part of firstScreen) await part.waitFor();
  for (const part of firstScreen) assert.ok(await isInSight(part), String(part));

  const move = await holdBack(page, /transactions\/batch/);
  await press(page, "Evolve");
  await button(page, "Evolve").getByText("Sending 1 step…").waitFor();
  await move.release();
  await sees(page, "Evolve 4 more times to afford a shape");

  await clickCell(page, 28, 3);
  const outcome = page.getByText("Dies out after 1 generation, and changes nothing.");
  await outcome.waitFor();
  assert.ok((await isInSight(outcome)) && (await isInSight(button(page, "Give life to 1 cell"))));
  await press(page, "Clear");
  for (let i = 0; i < 4; i++) await press(page, "Evolve");
  await sees(page, "Now pick from Shapes");
  await seesGeneration(page, 86);

  await press(page, "Shapes");
  for (const key of ["Tab", "Escape"]) await page.keyboard.press(key);
  await hasFocus(button(page, "Shapes"));
  for (const key of ["Enter", "Shift+Tab"]) await page.keyboard.press(key);
  await shape(page, /^Glider/).waitFor({ state: "hidden" });
  await press(page, "Shapes");
  await shape(page, /^Glider.*5 tokens$/).click();
  await page.reload();
  await clickCell(page, 0, 20);
  await press(page, "Turn");
  await sees(page, "Tap the board to move it");
  await press(page, "Give life to 5 cells");
  await sees(page, "You gave life to 5 cells.");
  const revived = revivedIn(await node.get("/v1/games/infinite/generations/86"));
  assert.deepEqual(revived, ["0,19", "0,21", "1,19", "1,20", "31,19"]);
  await page.reload();
  await sees(page, "To give life, choose empty cells");
});

scenario("the board says how it is doing, and Suggest wakes it", {}, async ({ node, open }) => {
  const page = await open("/");
  await sees(page, "Still changing, for about 70 more generations.");
  await press(page, "Dismiss the hints");
  await page.reload();
  await sees(page, "To give life, choose empty cells");

  await node.strangerPlays(evolves(40), 2);
  await sees(page, "Settled since generation 71.");
  await press(page, "Suggest");
  await sees(page, "Wakes the board for 686 generations.");
  await sees(page, "You need 2 more tokens");
  // The settled board has a blinker, so a step spoils the cells that were suggested for it.
  await node.strangerPlays(evolves(3));
  await sees(page, "The board has moved on. Suggest again.");
  await press(page, "Suggest");
  await sees(page, /Wakes the board for \d{3,} generations/);
  await press(page, "Clear");

  // A lone cell delays the board by one generation.
  await node.strangerPlays([...evolves(1), { call: "give_life", token: 85, row: 28, col: 3 }, ...evolves(5)]);
  await sees(page, "Settled since generation 86.");

  // A full board dies at once.
  const player = node.stranger();
  for (let i = 0; i < 16; i++) await player(evolves(64));
  const { rows, generation } = await node.get<Generation>("/v1/games/infinite");
  const dead = [...boardOf(rows.map((row) => ~Number(row) >>> 0)).cells()];
  const lives = dead.map(({ x, y }, i): Call => ({ call: "give_life", token: 91 + i, row: y, col: x }));
  while (lives.length > 0) await player(lives.splice(0, 64));
  await player(evolves(3));
  await sees(page, `Empty since generation ${(generation + 1).toLocaleString("en-US")}. Add a shape!`);
  await press(page, "Suggest");
  await button(page, "Give life to 5 cells").waitFor();
  await sees(page, /Wakes the board for \d{3,} generations/);

  const glider = [
    [0, 1],
    [1, 2],
    [2, 0],
    [2, 1],
    [2, 2],
  ] as const;
  await player([
    ...evolves(5),
    ...glider.map(([row, col], i): Call => ({ call: "give_life", token: generation + 4 + i, row, col })),
  ]);
  await sees(page, "In a loop since generation");
});

scenario("the preview arrives while the board never rests", {}, async ({ node, open }) => {
  const page = await open("/");
  await new Bot(node).busyWhile(
    200,
    () => evolves(1),
    async () => {
      await sees(page, "Settled since generation 71");
      await shape(page, /^Acorn/).click();
      await sees(page, "Wakes the board for");
      // Once it has arrived, it stays through five more boards.
      for (let boards = 0; boards < 5; boards++) {
        const caption = await page.locator(".caption h2").innerText();
        await page.getByText(caption, { exact: true }).waitFor({ state: "detached" });
        assert.equal(await page.getByText("Looking ahead…").count(), 0);
      }
    },
  );
});

scenario("a shape is placed and paid for by the keys that Help lists", {}, async ({ node, open }) => {
  const page = await open("/");
  await button(page, "Evolve").focus();
  for (const tokens of ["1 token", "2 tokens", "3 tokens"]) {
    await page.keyboard.press("Enter");
    await holds(page, tokens);
  }
  await seesGeneration(page, 4);
  await shape(page, /^Blinker/).press("Enter");
  await hasFocus(page.getByRole("application"));
  for (const key of ["ArrowLeft", "Enter", "r", "Tab", "Tab"]) await page.keyboard.press(key);
  await isEnabled(button(page, "Give life to 3 cells"));
  await page.keyboard.press("Enter");
  await sees(page, "You gave life to 3 cells.");
  await hasFocus(button(page, "Give life"));
  assert.deepEqual(revivedIn(await node.get("/v1/games/infinite/generations/4")), [
    "15,15",
    "16,15",
    "17,15",
  ]);
});

scenario("a toast covers no control, wherever the page is scrolled to", {}, async ({ open }) => {
  const page = await open("/", { device: PHONE });
  async function coversNothingAfter(action: () => Promise<unknown>) {
    await action();
    await page.waitForFunction(() => {
      const toast = document.querySelector(".toast:not(.gone)");
      const a = toast?.getBoundingClientRect();
      return (
        a &&
        [...document.querySelectorAll("a, button, input, select, textarea, [role=application]")].every(
          (control) => {
            const b = control.getBoundingClientRect();
            const isApart = b.bottom <= a.top || b.top >= a.bottom || b.right <= a.left || b.left >= a.right;
            return isApart || toast?.contains(control);
          },
        )
      );
    });
  }
  await coversNothingAfter(() => clickCell(page, 14, 31));
  await coversNothingAfter(() => press(page, "Copy a link to this generation"));
  await follow(page, "Lab");
  await page.getByLabel("Pattern text").fill("OO\nOO");
  await coversNothingAfter(() => press(page, "Load text"));

  // With large text the lab has no free place, so the page makes room.
  await page.evaluate(() => (document.documentElement.style.fontSize = "32px"));
  await coversNothingAfter(async () => {
    await press(page, "Load text");
    await page.evaluate(() => scrollTo(0, 0));
  });
});

scenario("the lab's draft is a shape, with its price", {}, async ({ open }) => {
  const page = await open("/");
  await page.getByRole("link", { name: "Your draft Draw one in the lab" }).click();
  await press(page, "Pulsar");
  await sees(page, "oscillator of 48 cells");
  await follow(page, "Infinite");
  await shape(page, /^Your draft.*48 tokens$/).click();
  await button(page, "Give life to 48 cells").getByText("You need 48 more tokens").waitFor();
  await follow(page, "Lab");
  await press(page, "Random fill");
  await follow(page, "Infinite");
  await page.getByRole("link", { name: "Your draft Has over 63 cells" }).waitFor();
});
