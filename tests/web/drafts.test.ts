// Nothing that a player has drawn is lost, and what is spawned is what was shown.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { decodeDraft, encodeDraft } from "../../client/web/src/lab/link";
import type { Game } from "../../client/web/src/ledger/types";
import { Board } from "../../client/web/src/life/board";
import { NEIGHBOURHOODS } from "../../client/web/src/life/rule";
import { button, clickCell, follow, press, save, scenario, sees } from "./support/browser";
import { gate, Proxy } from "./support/proxy";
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
    await press(page, "Born with 6 neighbours");
    await load(page, "OOO\n.O.");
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
    await sees(page, "asked to spawn a game");
    assert.ok(await button(page, "Spawning…").isDisabled());
    release();
    await page.waitForURL("**/games/1");
    const { rule, population } = await node.get<Game>("/v1/games/1");
    assert.deepEqual([rule, population], ["B36/S23", 7]);

    await follow(page, "Lab");
    await load(page, "x = 3, y = 1, rule = B3/S23\n3o!");
    await sees(page, "It changed the rule from B36/S23 to B3/S23");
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

scenario("a draft of a million cells outlasts a reload", {}, async ({ open }) => {
  const page = await open("/lab");
  await page.getByLabel("Width").fill("1800");
  await page.getByLabel("Height").fill("1800");
  await press(page, "Resize");
  await page.getByLabel("Neighbourhood").selectOption("24");
  await press(page, "Random fill");
  await sees(page, /Generation 0 · 1,\d{3},\d{3} alive/);
  const before = readFileSync(await save(page, "RLE"));
  await page.reload();
  assert.ok(readFileSync(await save(page, "RLE")).equals(before));
});
