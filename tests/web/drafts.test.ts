// Nothing that a player has drawn is lost, and what is spawned is what was shown.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import type { Game, LedgerInfo } from "@sdk/ledger/types";
import { Board } from "@sdk/life/board";
import { NEIGHBOURHOODS } from "@sdk/life/rule";
import { encodeDraft } from "../../client/web/src/lab/link";
import { decodeDraft } from "../../client/web/src/lab/read-link";
import {
  button,
  clickCell,
  follow,
  pointAt,
  press,
  save,
  scenario,
  sees,
  type Stage,
} from "./support/browser";
import { gate, Proxy } from "./support/proxy";
import { isEnabled } from "./support/spending";
import { drawn } from "./support/vectors";

async function load(page: Page, text: string): Promise<void> {
  await page.getByLabel("Pattern text").fill(text);
  await press(page, "Load text");
}

test("a link holds any draft whole, and no part of one opens", () => {
  for (const board of [new Board(5, 4), drawn("O"), drawn("....", ".OO.", "....", "O..O", "....")]) {
    for (const neighbours of NEIGHBOURHOODS) {
      for (const [birth, survival] of [
        [0, 0],
        [1, 0],
        [0b1010, 0b10101],
      ] as const) {
        const draft = { board, rule: { birth, survival, neighbours } };
        const link = encodeDraft(draft);
        for (const sent of [link, encodeURIComponent(link), `${link}.`])
          assert.deepEqual(decodeDraft(sent), { ...draft, isWhole: true }, sent);
        assert.deepEqual(decodeDraft(link.replace(/^cells=\d+,/, "")), { ...draft, isWhole: false });
        for (let cut = 0; cut < link.length; cut++)
          assert.throws(() => decodeDraft(link.slice(0, cut)), /cut short/);
      }
    }
  }
});

scenario(
  "the start and the rule that are shown are those spawned",
  { flags: ["--spawn-cost", "0"] },
  async ({ node, open }) => {
    const link = await Proxy.to(node);
    const page = await open("/lab", { via: link });
    await load(page, "OOO\n.O.");
    await press(page, "Born with 6 neighbours");
    await sees(page, "Spawns this start, under B36/S23");
    await press(page, "Step");
    await sees(page, "Spawn takes generation 0, not the later one on the screen");
    await page.getByRole("img", { name: "The start, with 4 live cells" }).waitFor();
    await press(page, "Start from this one instead");
    await page.getByRole("img", { name: "The start, with 7 live cells" }).waitFor();

    const [released, release] = gate();
    link.script = async (forward) => {
      if (link.posts.at(-1)?.includes("transactions")) await released;
      return forward();
    };
    await press(page, "Spawn for 0 credits");
    await sees(page, "asked to claim a start");
    assert.ok(await button(page, "Spawning…").isDisabled());
    await clickCell(page, 3, 3);
    await sees(page, "Generation 0 · 8 alive");
    await page.getByRole("img", { name: "The start, with 7 live cells" }).waitFor();
    const other = await open("/lab", { context: page.context(), via: link });
    assert.ok(await button(other, "Spawning…").isDisabled());
    release();
    await page.waitForURL("**/games/1");
    const { rule, population } = await node.get<Game>("/v1/games/1");
    assert.deepEqual([rule, population], ["B36/S23", 7]);

    await follow(page, "Lab");
    await load(page, "x = 3, y = 1, rule = B3/S23\n3o!");
    await sees(page, "The rule changed from B36/S23 to B3/S23");
  },
);

scenario("a link, a game or another tab takes no draft's place for good", {}, async ({ open }) => {
  const page = await open("/lab");
  await press(page, "Clear the board");
  await clickCell(page, 3, 3);
  await page.reload();
  await sees(page, "Generation 0 · 1 alive");

  const link = `/lab#${encodeDraft({ board: drawn("OO..", "OO..", "...."), rule: { birth: 8, survival: 12, neighbours: 8 } })}`;
  const other = await open(link.slice(0, -3), { context: page.context() });
  await sees(other, "This link was not opened. It is cut short or damaged: it has 2 of its 4 live cells");
  await other.goto(link);
  await sees(other, "Generation 0 · 4 alive");
  await page.reload();
  await sees(page, "Generation 0 · 1 alive");

  await page.goto("/games/0");
  await follow(page, "Open in the lab");
  await sees(page, "Generation 0 · 7 alive");
  await page.reload();
  await sees(page, "Generation 0 · 7 alive");
  await sees(page, "4 cells, B3/S23");
  await page.getByRole("button", { name: /^Open the draft of 1 cell/ }).click();
  await sees(page, "Generation 0 · 1 alive");
});

scenario(
  "a start is kept when another tab, or an edit of a later generation, goes on from it",
  {},
  async ({ open }) => {
    const page = await open("/lab");
    await clickCell(page, 3, 3);
    await page.reload();
    await sees(page, "Generation 0 · 6 alive");
    const other = await open("/lab", { context: page.context() });
    await sees(other, "Generation 0 · 6 alive");
    await press(other, "Clear the board");
    await other.reload();
    await sees(other, "Generation 0 · 0 alive");
    await page.reload();
    await sees(page, "Generation 0 · 6 alive");

    await press(page, "Step");
    await clickCell(page, 25, 25);
    await page.reload();
    await sees(page, "Generation 0 · 7 alive");
    await sees(page, "6 cells, B3/S23");
  },
);

const openEarlier = (page: Page, words: string) =>
  page.getByRole("button", { name: `Open the draft of ${words}` }).click();

/** A lab in which one cell has been added to the first five. */
async function withDrawing({ open }: Stage): Promise<Page> {
  const page = await open("/lab");
  await clickCell(page, 3, 3);
  await sees(page, "Generation 0 · 6 alive");
  return page;
}

async function seesAfterReload(page: Page, ...drafts: string[]): Promise<void> {
  await page.reload();
  const earlier = page.getByRole("region", { name: "Earlier drafts" });
  for (const words of drafts) await earlier.getByText(words).first().waitFor();
}

const WIPES: Record<string, (page: Page) => Promise<void>> = {
  "Random fill": (page) => press(page, "Random fill"),
  Clear: (page) => press(page, "Clear the board"),
  "the Delete key": (page) => page.keyboard.press("Delete"),
  "clearing a selection": async (page) => {
    await press(page, "Select and move");
    await page.mouse.move(...(await pointAt(page, 1, 1)));
    await page.mouse.down();
    await page.mouse.move(...(await pointAt(page, 20, 20)));
    await page.mouse.up();
    await press(page, "Clear the selection");
  },
};

for (const [name, wipe] of Object.entries(WIPES)) {
  scenario(`a draft outlasts ${name} and a reload`, {}, async (stage) => {
    const page = await withDrawing(stage);
    await wipe(page);
    await seesAfterReload(page, "6 cells, B3/S23");
  });
}

scenario("Undo and Redo between two drafts keep both", {}, async (stage) => {
  const page = await withDrawing(stage);
  await load(page, "OO\nOO");
  await page.reload();
  await openEarlier(page, "6 cells");
  await press(page, "Undo");
  await sees(page, "Generation 0 · 4 alive");
  await seesAfterReload(page, "6 cells, B3/S23");

  await openEarlier(page, "6 cells");
  await clickCell(page, 5, 5);
  for (const name of ["Undo", "Undo", "Redo", "Redo"]) await press(page, name);
  await sees(page, "Generation 0 · 7 alive");
  await seesAfterReload(page, "4 cells, B3/S23", "6 cells, B3/S23");
});

scenario("edits leave one draft, and take no earlier one with them", {}, async (stage) => {
  const page = await withDrawing(stage);
  await press(page, "Clear the board");
  await press(page, "R-pentomino");
  // On its way to nine cells, this draft is for a while the same as the earlier one.
  for (const [col, alive] of [
    [3, 6],
    [5, 7],
    [7, 8],
    [9, 9],
  ] as const) {
    await clickCell(page, 3, col);
    await sees(page, `Generation 0 · ${alive} alive`);
    if (alive === 6) await page.getByText("6 cells, B3/S23").waitFor({ state: "detached" });
  }
  await seesAfterReload(page, "6 cells, B3/S23", "0 cells, B3/S23");
  assert.equal(await page.locator(".drafts li").count(), 2);

  page.once("dialog", (dialog) => void dialog.accept());
  await press(page, "Delete the draft of 6 cells, B3/S23");
  await seesAfterReload(page, "0 cells, B3/S23");
  assert.equal(await page.locator(".drafts li").count(), 1);
});

scenario("a second tab's edits leave the draft of a tab that has closed", {}, async (stage) => {
  const page = await withDrawing(stage);
  await page.reload();
  await sees(page, "Generation 0 · 6 alive");
  const other = await stage.open("/lab", { context: page.context() });
  await sees(other, "Generation 0 · 6 alive");
  await page.close();
  await clickCell(other, 5, 5);
  await seesAfterReload(other, "6 cells, B3/S23");
});

scenario("a mistyped rule stops Spawn and Save", { flags: ["--spawn-cost", "0"] }, async ({ node, open }) => {
  const page = await open("/lab");
  const [field, spawn] = [page.getByLabel("Rule: B/S text"), button(page, "Spawn for 0 credits")];
  let downloads = 0;
  page.on("download", () => downloads++);
  await clickCell(page, 3, 3);
  // A phone's tap leaves the field in focus, and a mouse's click does not.
  for (const tap of [() => spawn.dispatchEvent("click"), () => spawn.click({ force: true })]) {
    await field.fill("B36/S2x");
    await isEnabled(spawn);
    await tap();
    await page.locator(".lead").getByText("Correct the rule first.").waitFor();
    assert.ok(await spawn.isDisabled());
    await field.fill("B36/S2");
  }
  await field.fill("B36/S2x");
  await press(page, "RLE");
  await page.locator(".toast").getByText("Correct the rule first.").waitFor();
  assert.deepEqual([downloads, (await node.get<LedgerInfo>("/v1/ledger")).games], [0, 1]);

  await field.fill("B36/S23");
  await spawn.dispatchEvent("click");
  await sees(page, "Spawns this start, under B36/S23");
  await spawn.click();
  await page.waitForURL("**/games/1");
  assert.equal((await node.get<Game>("/v1/games/1")).rule, "B36/S23");
});

scenario("a format that drops the rule says so", {}, async ({ open }) => {
  const page = await open("/lab");
  await save(page, "Grid");
  assert.equal(await page.locator(".toast").count(), 0);
  await press(page, "Born with 6 neighbours");
  const formats = await page.getByRole("group", { name: "Save as" }).getByRole("button").allInnerTexts();
  assert.ok(formats.length >= 7);
  for (const name of formats) {
    const holdsRule = readFileSync(await save(page, name), "latin1").includes("B36/S23");
    const warning = page.getByText(`Saved as ${name}, which does not hold the rule B36/S23`);
    if (holdsRule) assert.equal(await warning.count(), 0);
    else await warning.waitFor();
  }
});

scenario("a draft of a million cells outlasts a reload", {}, async ({ open }) => {
  const page = await open("/lab");
  await page.getByLabel("Width").fill("1,800");
  await page.getByLabel("Height").fill("1800");
  await press(page, "Resize");
  await page.getByLabel("Neighbourhood").selectOption("24");
  await press(page, "Random fill");
  await sees(page, /Generation 0 · 1,\d{3},\d{3} alive/);
  const before = readFileSync(await save(page, "RLE"));
  await page.reload();
  assert.ok(readFileSync(await save(page, "RLE")).equals(before));
});
