import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { boardOf, jsonRowsOf } from "@sdk/ledger/rows";
import type { LedgerInfo } from "@sdk/ledger/types";
import { parseRule } from "@sdk/life/spelling";
import { step } from "@sdk/life/step";
import { encodeDraft } from "../../client/web/src/lab/link";
import { accountOf, button, clickCell, follow, holds, press, scenario, sees, visit } from "./support/browser";
import { spawnOf } from "./support/node";
import { Proxy } from "./support/proxy";
import { inspect, PHONE } from "./support/screens";

const FREE = { flags: ["--spawn-cost", "0"] };

async function draw(page: Page, cells: [number, number][]): Promise<void> {
  await page.getByRole("button", { name: /^Clear/ }).click();
  for (const [row, col] of cells) await clickCell(page, row, col);
}

async function saveName(page: Page, name: string): Promise<void> {
  await page.locator("input[name=name]").fill(name);
  await press(page, "Save name");
}

scenario("a start is appraised, spawned, named and ranked", FREE, async ({ node, open }) => {
  await node.strangerPlays([spawnOf(3, 6, 2)]);
  const page = await open("/lab");
  // The node can name a copy only once it has scored both games.
  await sees(page, "it would rank 2 of 3");
  await press(page, "Spawn for 0 credits");
  await sees(page, /This start is a copy of Game 1/);
  await press(page, "Do not spawn");
  await draw(page, [
    [9, 9],
    [9, 10],
    [9, 11],
    [10, 10],
  ]);
  await sees(page, "it would rank 3 of 3 under B3/S23. Up to 12 cells: 3 of 3. Up to 50 cells: 3 of 3.");
  await press(page, "Spawn for 0 credits");
  await sees(page, "Lifespan 9 · period 2");
  await sees(page, "3 of 3");

  await saveName(page, "x".repeat(65));
  await sees(page, "A name has at most 64 bytes");
  for (const blank of ["  ", "\u3164\u200b", "\u2800 \ufffc", "\u{1d159}\ufe0f"]) {
    await press(page, "Close the message");
    await saveName(page, blank);
    await sees(page, "A name needs at least one character that can be seen");
  }
  await saveName(page, " <i>Tee</i> ");
  await page.getByRole("heading", { name: "Game 2 <i>Tee</i>" }).waitFor();
  await page.locator(".wallet-link").click();
  await page.getByRole("heading", { name: "Your account" }).waitFor();
  await saveName(page, "Zoë <b>");
  await page.getByRole("heading", { name: "Your account Zoë <b>" }).waitFor();
  const account = await accountOf(page);
  assert.equal((await node.cli("account", account)).name, "Zoë <b>");

  const visitor = await open("/games", { device: { reducedMotion: "no-preference" } });
  await follow(visitor, "Hall of fame");
  await sees(visitor, "Zoë <b>");
  assert.deepEqual(await visitor.locator(".tiles .row strong").allTextContents(), [
    "Game 1",
    "Game 0",
    "Game 2 <i>Tee</i>",
  ]);
  const picture = () =>
    visitor
      .locator("canvas")
      .first()
      .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const pictures = new Set<string>();
  for (const deadline = Date.now() + 60_000; pictures.size < 4; pictures.add(await picture()))
    assert.ok(Date.now() < deadline, "The board does not move.");
  await press(visitor, "Pause");
  await button(visitor, "Play").waitFor();

  await press(visitor, "Players");
  await visitor.reload();
  await sees(visitor, "Lifespan 9, in Game 2 <i>Tee</i>");
  assert.equal(await visitor.locator("main i, main b").count(), 0);
  await follow(visitor, "Game 2 <i>Tee</i>");
  await sees(visitor, "3 of 3");
  assert.equal(await button(visitor, "Save name").count(), 0);
});

scenario(
  "a later generation is a copy, which may still be ranked in a class",
  FREE,
  async ({ node, open }) => {
    const [rule, first] = [parseRule("B36/S23"), boardOf([12, 29, 39, 44, ...Array<number>(28).fill(0)])];
    await node.strangerPlays([{ call: "spawn", rule: "B36/S23", rows: jsonRowsOf(first) }]);
    const page = await open("/games/1", { device: PHONE });
    await sees(page, /Lifespan \d+/);
    await sees(page, "entry 1, with no claim");

    const later = step(first, rule);
    assert.ok(first.population() > 12 && later.population() <= 12);
    await visit(page, `/lab#${encodeDraft({ board: later, rule })}`);
    await sees(page, "Opened the link");
    await press(page, "Spawn for 0 credits");
    await sees(page, /This start is a copy of Game 1, which was found earlier/);
    await sees(page, "It would still rank 1 of 1 among starts of up to 12 cells.");
    assert.deepEqual(await inspect(page, "phone copy warning"), []);
    assert.equal((await node.get<LedgerInfo>("/v1/ledger")).games, 2);
    await press(page, "Spawn the copy");

    await sees(page, "entry 2, by a claim");
    await sees(page, "None: it is a copy of Game 1");
    await sees(page, "Not ranked: it is a copy of Game 1");
    await page.getByRole("region", { name: "About" }).scrollIntoViewIfNeeded();
    assert.deepEqual(await inspect(page, "phone copy"), []);
    await follow(page, "1 of 1");
    await page.reload();
    await sees(page, "Game 2");
    assert.deepEqual(await page.locator(".tiles .row strong").allTextContents(), ["Game 2"]);
    await page.getByLabel("Class").selectOption("Up to 50 cells");
    await sees(page, "Game 1");
    assert.match(page.url(), /max_cells=50/);
    assert.deepEqual(await page.locator(".tiles .row strong").allTextContents(), ["Game 1"]);
    await page.getByLabel("Ranking").selectOption("Most played");
    await page.getByLabel("Class").waitFor({ state: "detached" });
  },
);

scenario(
  "a naming that is too early is signed once more, with the time that the node asks for",
  { requestsFail: true },
  async ({ node, open }) => {
    const link = await Proxy.to(node);
    const page = await open("/", { via: link });
    await press(page, "Evolve");
    await holds(page, "1 token");
    await page.locator(".wallet-link").click();

    const expected = Date.now() + 100_000;
    const refusal = JSON.stringify({
      status: 422,
      code: "expired",
      detail: "it was changed later",
      expected,
    });
    link.script = (forward, nth) => (nth === 2 ? Promise.resolve(refusal) : forward());
    await saveName(page, "Ada");
    await page.getByRole("heading", { name: "Your account Ada" }).waitFor();
    assert.equal((JSON.parse(link.posts[2] ?? "") as { time: number }).time, expected);

    link.script = () => Promise.resolve(refusal);
    await saveName(page, "Bo");
    await sees(page, "so it was not done");
    assert.equal(link.posts.length, 5);
  },
);

scenario("ranks count on from page to page", FREE, async ({ node, open }) => {
  await node.strangerPlays(Array.from({ length: 15 }, (_, i) => spawnOf(2 ** (i + 2) - 1)));
  const page = await open("/fame#by=generations");
  await sees(page, "Game 11");
  await press(page, "Next");
  await sees(page, "Game 15");
  assert.deepEqual(await page.locator(".rank").allTextContents(), ["13", "14", "15", "16"]);
  await page.getByLabel("Ranking").selectOption("Unsettled");
  await sees(page, "No game under B3/S23 is in this list yet.");
});
