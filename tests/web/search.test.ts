// The search for long-lived starts: its lanes against the plain step, and the lab's card against a real node.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { boardOf } from "@sdk/ledger/rows";
import type { Game } from "@sdk/ledger/types";
import { Board } from "@sdk/life/board";
import { CLASSES } from "@sdk/life/contest";
import { findFate } from "@sdk/life/fate";
import { Lanes } from "@sdk/life/lanes";
import { LIFE } from "@sdk/life/rule";
import { Search } from "@sdk/life/search";
import { parseRule } from "@sdk/life/spelling";
import { editsOf, randomStart } from "@sdk/life/starts";
import { place } from "@sdk/patterns/pattern";
import { readPattern } from "../../client/web/src/patterns/read";
import { button, follow, press, save, scenario, sees } from "./support/browser";
import { isInView, PHONE } from "./support/screens";

const placed = (rle: string, side = 32) => place(readPattern(rle), { width: side, height: side });
const GLIDER = "bo$2bo$3o!";

for (const [spelling, side] of [
  ["B3/S23", 32],
  ["B3/S23", 35],
  ["B36/S23", 13],
  ["B2/S34H", 16],
  ["B2/S013V", 9],
  ["B0123478/S01234678", 8],
  ["B5678/S45678", 12],
] as const) {
  test(`lanes find the cycles that single boards do, under ${spelling} on ${side}x${side}`, () => {
    const [rule, patience] = [parseRule(spelling), 3000];
    const starts = [new Board(side, side), placed(GLIDER, side), placed("2o$2o!", side)];
    while (starts.length < 70) starts.push(randomStart(side, starts.length % 2 ? 12 : undefined));
    const waiting = new Set(starts);
    const lanes = new Lanes(side, rule, () => starts.pop() ?? new Board(side, side));
    while (waiting.size > 0) {
      for (const { start, settledBy } of lanes.runRound(patience)) {
        if (!waiting.delete(start)) continue;
        const fate = findFate(start, rule, patience);
        if (settledBy === undefined) {
          assert.ok(
            !fate.settled || fate.lifespan + 40 * fate.period > patience / 2,
            "it was given up too soon",
          );
        } else {
          assert.ok(fate.settled && fate.lifespan <= settledBy);
          assert.ok(fate.period > 2 || settledBy < fate.lifespan + 8, "a short period shows at once");
        }
      }
    }
  });
}

test("a glider's period is found on any board, and its lifespan is still exact", () => {
  for (const side of [32, 35]) {
    // The two cells on the left die at once.
    const drawing = placed("6bo$7bo$2o3b3o!", side);
    const lanes = new Lanes(side, LIFE, () => drawing);
    let outcome;
    while (!outcome) [outcome] = lanes.runRound(10_000);
    assert.notEqual(outcome.settledBy, undefined);
    assert.equal(new Search({ side, rule: LIFE, drawing }).run(0).best?.lifespan, 1);
  }
});

test("starts share a fingerprint only if they have come to the same board", () => {
  const drawing = placed("b2o$2o$bo!");
  const starts = [drawing, drawing.with([{ x: 0, y: 0 }]), drawing.with([{ x: 15, y: 15 }])];
  const lanes = new Lanes(32, LIFE, () => starts.shift() ?? drawing);
  const [first, withIdleCell, other] = lanes.runRound(8, 8).map(({ fingerprint }) => fingerprint);
  assert.ok(first !== undefined && first === withIdleCell && first !== other);
});

test("starts and edits stay in their class and on their board", () => {
  for (const side of [8, 32, 70]) {
    const soup = randomStart(side);
    assert.ok([...soup.cells()].every(({ x }) => x < side));
    for (const maxCells of CLASSES) {
      const drawing = randomStart(side, maxCells);
      const edit = editsOf(drawing, maxCells);
      for (let i = 0; i < 300; i++) {
        const [start, edited] = [randomStart(side, maxCells), edit()];
        assert.ok(start.population() <= maxCells && edited.population() <= maxCells);
        assert.ok([...start.cells(), ...edited.cells()].every(({ x, y }) => x < side && y < side));
        const changes = edited.words.map((word, at) => word ^ (drawing.words[at] ?? 0));
        assert.ok(new Board(side, side, changes).population() <= 8);
      }
    }
  }
});

test("a rule under which nothing settles gives its starts up", () => {
  const search = new Search({ side: 32, rule: parseRule("B2/S") });
  let progress;
  do progress = search.run(0);
  while (progress.tried === 0);
  assert.deepEqual(progress, { tried: 32, givenUp: 32 });
});

const panel = (page: Page, name: string) => page.getByRole("group", { name });

async function figureIn(page: Page, name: string, pattern: RegExp): Promise<number> {
  const text = await panel(page, name).getByText(pattern).innerText();
  return Number(pattern.exec(text)?.[1]?.replaceAll(",", ""));
}

const lifespanIn = (page: Page, name = "Random starts") => figureIn(page, name, /Lives ([\d,]+)/);
const triedIn = (page: Page) => figureIn(page, "Random starts", /([\d,]+) starts? tried/);

scenario(
  "a player finds a start in a class, keeps it, improves a drawing, and spawns",
  { flags: ["--dim", "24", "--spawn-cost", "0"] },
  async ({ node, open }) => {
    const page = await open("/lab");
    await press(page, "Born with 6 neighbours");
    await press(page, "≤ 12 cells");
    await sees(page, "under B36/S23");
    const asked: URL[] = [];
    page.on("request", (request) => asked.push(new URL(request.url())));

    await press(page, "Find a long-lived start");
    await sees(page, /\d,\d{3} starts tried/);
    await press(page, "Stop searching");
    await sees(page, "Would rank 1 of 1 with at most 12 cells");
    const [first, tried] = [await lifespanIn(page), await triedIn(page)];
    assert.ok(first > 100);
    const rank = asked.findLast(({ pathname }) => pathname === "/v1/rank");
    assert.deepEqual(Object.fromEntries(rank?.searchParams ?? []), {
      lifespan: String(first),
      rule: "B36/S23",
      max_cells: "12",
    });
    const usual = /^\/(assets\/.*|healthz|succession|v1\/(ledger|events|entries\/0|proofs|rank))$/;
    assert.deepEqual(
      asked.filter(({ pathname }) => !usual.test(pathname)),
      [],
    );

    await press(page, "Any size");
    await button(page, "Find a long-lived start").waitFor();
    await press(page, "≤ 12 cells");
    await page.reload();
    assert.deepEqual([await lifespanIn(page), await triedIn(page)], [first, tried]);

    const workerStarted = page.waitForEvent("worker", (worker) => worker.url().includes("search-worker"));
    await press(page, "Resume the search");
    const worker = await workerStarted;
    const workerEnded = new Promise((resolve) => worker.once("close", resolve));
    while ((await triedIn(page)) === tried) await page.waitForTimeout(50);
    await follow(page, "Creator");
    await workerEnded;
    await follow(page, "Lab");
    const lifespan = await lifespanIn(page);
    assert.ok(lifespan >= first && (await triedIn(page)) > tried);

    await press(page, "Put it on the board");
    await sees(page, new RegExp(`(Settles|Dies out) after ${lifespan.toLocaleString("en-US")} generations`));
    await press(page, "Undo");
    await sees(page, "Generation 0 · 5 alive");

    await press(page, "Make it 24x24");
    const drawn = await node.cli("fate", await save(page, "RLE"));
    await press(page, "Improve this one");
    const improved = panel(page, "Edits of your drawing").getByRole("button", {
      name: "Put it on the board",
    });
    await improved.waitFor();
    await improved.click();
    await button(page, "Improve this one").waitFor();
    const edited = await node.cli("fate", await save(page, "RLE"));
    assert.equal(edited.lifespan, await lifespanIn(page, "Edits of your drawing"));
    assert.ok(edited.lifespan > Number(drawn.lifespan));

    await panel(page, "Random starts").getByRole("button", { name: "Put it on the board" }).click();
    await press(page, "Spawn for 0 credits");
    await page.waitForURL("**/games/1");
    await sees(page, `Lifespan ${lifespan.toLocaleString("en-US")}`);
    const game = await node.get<Game>("/v1/games/1");
    assert.deepEqual([game.rule, game.fate?.lifespan], ["B36/S23", lifespan]);
    assert.ok(boardOf(game.rows).population() <= 12);

    // A start that was never on the board is kept too, when its search starts over.
    await follow(page, "Lab");
    await press(page, "≤ 50 cells");
    await press(page, "Find a long-lived start");
    await lifespanIn(page);
    await press(page, "Stop searching");
    await panel(page, "Random starts").getByRole("button", { name: "Start over" }).click();
    await button(page, "Find a long-lived start").waitFor();
    await page
      .getByRole("region", { name: "Earlier drafts" })
      .getByText(/^[34]\d cells/)
      .waitFor();
  },
);

scenario(
  "on a phone that forbids storage, a player still finds a start, and gets its claim as a file",
  { flags: ["--spawn-cost", "0"] },
  async ({ open }) => {
    const page = await open("/help", { device: PHONE });
    await page.addInitScript(() => {
      const forbid = () => {
        throw new DOMException("Access is denied.", "SecurityError");
      };
      Object.defineProperty(window, "localStorage", { get: forbid });
      IDBFactory.prototype.open = forbid;
    });
    await page.goto("/lab");
    await sees(page, "it would rank");
    await button(page, "Find a long-lived start").evaluate((element) => element.scrollIntoView(false));
    await press(page, "Find a long-lived start");
    await sees(page, "Would rank");
    assert.ok(await isInView(page.getByText(/^Lives /)));
    await press(page, "Put it on the board");
    await button(page, "Resume the search").waitFor();
    await save(page, "Spawn for 0 credits");
    await sees(page, "This browser could not store your claim, so it is saved as entry-1.claim.");
  },
);
