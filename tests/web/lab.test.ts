import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Game } from "@sdk/ledger/types";
import { Board } from "@sdk/life/board";
import { usualLimit } from "@sdk/life/fate";
import {
  accountOf,
  button,
  follow,
  holds,
  pointAt,
  press,
  save,
  scenario,
  sees,
  seesGeneration,
} from "./support/browser";

scenario(
  "earning credits, and spawning from a pasted RLE",
  { flags: ["--spawn-cost", "2"] },
  async ({ node, open }) => {
    const page = await open("/lab");
    await page.getByLabel("Pattern text").fill("#C <img src=x>\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!");
    await press(page, "Load text");
    await sees(page, "A ship of 5 cells that moves (1, 1) every 4 generations");
    await sees(page, "You need 2 more credits");

    await follow(page, "Creator");
    await page.getByRole("link", { name: "Game 0" }).click();
    await press(page, "Evolve");
    await sees(page, "1 of 2 credits");
    await press(page, "Evolve");
    await follow(page, "Design one in the lab");
    await press(page, "Spawn for 2 credits");
    await page.waitForURL("**/games/1");
    await seesGeneration(page, 0);
    await holds(page, "0 credits");

    const game = await node.get<Game>("/v1/games/1");
    assert.deepEqual(
      [game.owner, game.rule, game.rows.slice(15, 18)],
      [await accountOf(page), "B36/S23", [32768, 16384, 114688]],
    );
    await follow(page, "Creator");
    await press(page, "Mine");
    await sees(page, "Yours");
    assert.equal(await page.getByText("Game 0").count(), 0);

    await page.goto("/lab");
    await page.getByLabel("Neighbourhood").selectOption("24");
    await sees(page, "only rules of 4, 6 or 8 neighbours");
    await page.getByLabel("Width").fill("40");
    await press(page, "Resize");
    await sees(page, "The ledger’s boards are 32x32, and this is 40x32");
  },
);

scenario("drawing, running, saving and sharing a draft", {}, async ({ open }) => {
  const page = await open("/lab");
  await press(page, "Clear the board");
  await page.mouse.move(...(await pointAt(page, 5, 4)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(page, 5, 6)));
  await page.mouse.up();
  await sees(page, "A period-2 oscillator of 3 cells");
  await press(page, "Step");
  assert.match(readFileSync(await save(page, "RLE"), "utf8"), /T32,32\n4\$5bo\$5bo\$5bo!/);
  await press(page, "Step back");
  await press(page, "Survives with 2 neighbours");
  await sees(page, "Dies out after 2 generations");
  await page.keyboard.press("Control+z");
  await sees(page, "A period-2 oscillator");

  assert.equal(readFileSync(await save(page, "PNG")).toString("latin1", 1, 4), "PNG");
  assert.equal(readFileSync(await save(page, "GIF")).toString("latin1", 0, 6), "GIF89a");

  const link = new Promise<string>((resolve) => {
    page.once("dialog", (dialog) => void dialog.dismiss().then(() => resolve(dialog.defaultValue())));
  });
  await press(page, "Copy a link");
  await sees(await open(await link), "A period-2 oscillator of 3 cells");

  const file = {
    name: "<b>bad.rle",
    mimeType: "text/plain",
    buffer: Buffer.from("<script>alert(1)</script>"),
  };
  await page.locator("input[type=file]").setInputFiles(file);
  await sees(page, "<b>bad.rle: Line 1: '<script>alert(1)</script>' is not a pattern");
  await sees(page, "Generation 0 · 3 alive");

  await press(page, "Glider");
  await press(page, "Select and move");
  for (const [from, to] of [
    [14, 18],
    [16, 2],
  ] as const) {
    await page.mouse.move(...(await pointAt(page, from, from)));
    await page.mouse.down();
    await page.mouse.move(...(await pointAt(page, to, to)));
    await page.mouse.up();
  }
  await page.getByLabel("Rule: B/S text").fill("4320");
  await page.keyboard.press("Enter");
  await sees(page, "HighLife · number 4320");
  assert.match(readFileSync(await save(page, "RLE"), "utf8"), /B36\/S23:T32,32\n\$2bo\$3bo\$b3o!/);

  await page.getByLabel("Width").fill("500");
  await page.getByLabel("Height").fill("500");
  await press(page, "Resize");
  await press(page, "Random fill");
  await page.getByLabel("Speed").selectOption("1000");
  await press(page, "Run");
  await sees(page, /Generation [\d,]{3,} ·/);
  await press(page, "Pause");
  await button(page, "Run").waitFor();
});

scenario(
  "a pasted or dropped pattern spawns on a ledger with wide rows",
  { flags: ["--dim", "70", "--spawn-cost", "0"] },
  async ({ node, open }) => {
    const page = await open("/lab");
    await sees(page, "The ledger’s boards are 70x70");
    await page.evaluate(() => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", "OO\nOO");
      document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    });
    await sees(page, "A still life of 4 cells");
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["x = 70, y = 70\n3o!"], "corner.rle"));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await sees(page, "A period-2 oscillator of 3 cells");
    await press(page, "Spawn for 0 credits");
    await seesGeneration(page, 0);
    assert.equal((await node.get<Game>("/v1/games/1")).rows[0], String(7n << 67n));

    await press(page, "Evolve");
    await seesGeneration(page, 1);
    await follow(page, "Ledger");
    await sees(page, "3 moves of this visit proven to be in the log.");
    await sees(page, "1 step that you watched");
  },
);

scenario("the lab looks as far as the terminal, and finds the same fate", {}, async ({ node, open }) => {
  const file = join(node.folder, "start.rle");
  writeFileSync(file, "x = 1, y = 1\no!");
  for (const [width, height] of [
    [32, 32],
    [500, 500],
    [130, 999],
    [4000, 4000],
  ] as const) {
    const { max_steps } = await node.cli("fate", file, "--size", `${width}x${height}`);
    assert.equal(usualLimit(new Board(width, height)), max_steps);
  }

  writeFileSync(file, "x = 6, y = 6, rule = B3/S23:T500,500\nbo3bo$3b3o$4bo$2b2obo$bo2b2o$b2o!");
  const { lifespan, period, population } = await node.cli("fate", file);
  assert.deepEqual([lifespan, period], [2060, 2000]);
  const page = await open("/lab");
  await page.locator("input[type=file]").setInputFiles(file);
  await sees(
    page,
    `Settles after 2,060 generations into a period-2,000 oscillator of ${String(population)} cells.`,
  );
});

scenario(
  "a start can be spawned while its fate is still being sought",
  { flags: ["--spawn-cost", "0"] },
  async ({ open }) => {
    const page = await open("/lab");
    await page.getByLabel("Rule: B/S text").fill("B2/S");
    await press(page, "Random fill");
    await sees(page, /No repeat in the first [\d,]+ generations. Looking further…/);
    await press(page, "Spawn for 0 credits");
    await page.waitForURL("**/games/1");
  },
);

scenario(
  "being told how a table was read, settling one that is in doubt, and which rule it runs under",
  {},
  async ({ open }) => {
    const page = await open("/lab");
    const load = async (text: string) => {
      await page.getByLabel("Pattern text").fill(text);
      await press(page, "Load text");
    };
    await load("A;B;C\n0;1;0\n0;0;1\n1;1;1");
    await sees(page, "Read the text as a 3x3 grid with a header row.");

    await load("0,1\n1,2\n2,0\n2,1");
    await sees(page, "Line 1: these pairs can be read in several ways");
    await page.getByLabel("Read as").selectOption({ label: "Cells as row, column" });
    await press(page, "Load text");
    await sees(page, "Read the text as the row and column of 4 cells.");
    await sees(page, "Generation 0 · 4 alive");

    await load("40 40\n1 0\n2 1\n0 2\n1 2\n2 2");
    await sees(page, "Line 1: '40 40' may be a size or a count");
    await page.getByLabel("Skip lines").fill("1");
    await press(page, "Load text");
    await sees(page, "Read the text as the x and y of 5 cells.");
    assert.equal(await page.getByLabel("Skip lines").inputValue(), "");

    await load("x = 3, y = 1, rule = B3/S2-i34q\n3o!");
    await sees(page, "To use the cells anyway, tick");
    await page.getByLabel("Keep the lab’s rule").check();
    await press(page, "Load text");
    await sees(page, "Generation 0 · 3 alive");

    await load("x = 3, y = 3\nbo$2bo$");
    await sees(page, "Warning: it seems cut short");

    // A spreadsheet copies its cells as text and as a picture. A file manager copies a file and its name.
    const paste = (text: string, name: string, type: string, content: string) =>
      page.evaluate(
        (copied) => {
          const clipboardData = new DataTransfer();
          clipboardData.items.add(new File([copied.content], copied.name, { type: copied.type }));
          clipboardData.setData("text/plain", copied.text);
          const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
          return document.activeElement?.dispatchEvent(event);
        },
        { text, name, type, content },
      );
    const table = ["1\t1\t0\r\n1\t0\t1\r\n0\t1\t1\r\n", "image.png", "image/png", "\x89PNG"] as const;
    await paste(...table);
    await sees(page, "Generation 0 · 6 alive");
    await paste("blinker.rle", "blinker.rle", "", "3o!");
    await sees(page, "Read blinker.rle as");
    await page.getByLabel("Pattern text").focus();
    assert.ok(await paste(...table), "a field takes the text as usual");

    await press(page, "Born with 6 neighbours");
    await load("OO\nOO");
    await sees(page, "It names no rule, so it runs under Life. The rule changed from B36/S23 to B3/S23.");
    await press(page, "Survives with 2 neighbours");
    await press(page, "Glider");
    await sees(page, "Glider is a pattern of Life. The rule changed from B3/S3 to B3/S23.");
    await sees(page, "A ship of 5 cells");
  },
);
