// Every screen, on a phone and on a desktop, light and dark.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import type axe from "../../client/web/node_modules/axe-core";
import { badgeSays, button, clickCell, holds, pointAt, press, scenario, sees } from "./support/browser";
import { evolves, spawnOf } from "./support/node";
import { Proxy } from "./support/proxy";

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
const DESKTOP = { viewport: { width: 1280, height: 800 } };
const AXE = readFileSync(join(VECTORS_FOLDER, "../../client/web/node_modules/axe-core/axe.min.js"), "utf8");
const WIDE = "W".repeat(64);
const SCREENS = [
  "/games",
  "/games/3",
  "/games/infinite/generations/1000",
  "/fame",
  "/fame#by=steps",
  "/lab",
  "/ledger",
  "/entries/1",
  "/tokens/2",
  "/account",
  "/search#q=WW",
  "/trust",
  "/help",
  "/nowhere",
];

async function isInView(locator: Locator): Promise<boolean> {
  const [box, view] = [await locator.boundingBox(), locator.page().viewportSize()];
  return Boolean(box && view && box.y >= 0 && box.y + box.height <= view.height);
}

/** Returns what is wrong. With SCREENSHOTS set to a folder, it leaves a picture there, to look at. */
async function inspect(page: Page, name: string): Promise<string[]> {
  await page.evaluate(() => document.fonts.ready.then(() => undefined));
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name.replace(/\W+/g, "-")}.png` });
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  const { violations } = await page.evaluate<axe.AxeResults>(
    'axe.run({ preload: false, resultTypes: ["violations"] }).then(({ violations }) => ({ violations }))',
  );
  const overflowing = await page.evaluate(() =>
    [
      ...document.querySelectorAll(
        "html, .masthead, nav, .caption, .caption small, .card, .feed li > *, .transport, .stats",
      ),
    ]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => `${element.tagName} ${element.className} overflows`),
  );
  const barriers = violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ""}`);
  return [...barriers, ...overflowing].map((fault) => `${name}: ${fault}`);
}

for (const [size, device] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  scenario(
    `each screen fits a ${size}, and passes axe in the light and in the dark theme`,
    { flags: ["--spawn-cost", "0"], requestsFail: true },
    async ({ node, open }) => {
      await node.strangerPlays(evolves(64), 20);
      await node.strangerPlays([spawnOf(3, 6, 2), spawnOf(32, 8, 103, 1), ...evolves(40, 1)]);
      const link = await Proxy.to(node);
      const page = await open("/", { via: link, device });
      const faults: string[] = [];
      const themes: ("light" | "dark")[] = ["light", "dark"];
      async function look(screen: string) {
        for (const colorScheme of themes) {
          await page.emulateMedia({ colorScheme });
          await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
          faults.push(...(await inspect(page, `${size} ${colorScheme} ${screen}`)));
        }
        // The next screen loads in the theme that this one ended in.
        themes.reverse();
      }
      await press(page, "Evolve");
      await holds(page, "1 token");
      await clickCell(page, 0, 0);
      await sees(page, "Settles after");
      assert.ok(await isInView(button(page, "Give life to 1 cell")));
      await look("giving life");
      await press(page, "Give life to 1 cell");
      await sees(page, "1 revived");
      const [wallet, pattern] = [join(node.folder, "wallet.pem"), join(node.folder, "start.rle")];
      writeFileSync(pattern, "x = 3, y = 1\n3o!");
      for (const words of [["keygen"], ["spawn", pattern], ["name", WIDE], ["name", WIDE, "--game", "3"]])
        assert.equal((await node.cli(...words, "--wallet", wallet)).status, 0);

      for (const screen of ["/", ...SCREENS]) {
        await page.goto(screen);
        await page.getByRole("heading", { level: 1 }).waitFor();
        await page.getByText("Loading…").first().waitFor({ state: "detached" });
        await badgeSays(page, "Verified");
        await look(screen);
      }
      link.lie = (path, body) => (path.includes("entries?") ? body.replace('"nonce":0', '"nonce":9') : body);
      await page.goto("/ledger");
      await badgeSays(page, "Check failed");
      await look("alarm");
      assert.deepEqual(faults, []);
    },
  );
}

scenario("a short window hides no control", {}, async ({ open }) => {
  for (const viewport of [
    { width: 1280, height: 420 },
    { width: 640, height: 360 },
  ]) {
    for (const [path, control] of [
      ["/", "Zoom in"],
      ["/lab", "Run"],
    ] as const) {
      const page = await open(path, { device: { viewport } });
      await button(page, control).scrollIntoViewIfNeeded();
      assert.ok(await isInView(button(page, control)));
      await clickCell(page, 0, 0);
      assert.ok(path === "/lab" || (await isInView(button(page, "Give life to 1 cell"))));
      assert.deepEqual(await inspect(page, `${viewport.width} by ${viewport.height} ${path}`), []);
    }
  }
});

scenario("in the lab one finger draws, and two zoom", {}, async ({ open }) => {
  const page = await open("/lab", { device: PHONE });
  const browser = await page.context().newCDPSession(page);
  async function touch(...moments: [row: number, col: number][][]) {
    for (const [i, cells] of moments.entries()) {
      const points = await Promise.all(cells.map((cell) => pointAt(page, ...cell)));
      const type = cells.length > (moments[i - 1]?.length ?? 0) ? "touchStart" : "touchMove";
      await browser.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      });
    }
    await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  await touch([[2, 2]], [[2, 9]]);
  await sees(page, "Generation 0 · 13 alive");
  await touch(
    [[25, 12]],
    [[25, 10]],
    [
      [25, 10],
      [25, 20],
    ],
    [
      [25, 4],
      [25, 28],
    ],
  );
  await page.locator('[aria-label="Zoom out"][aria-disabled="false"]').waitFor();
  await sees(page, "Generation 0 · 13 alive");
  await press(page, "Undo");
  await sees(page, "Generation 0 · 5 alive");
});
