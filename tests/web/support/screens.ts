import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import type axe from "../../../client/node_modules/axe-core";
import { badgeSays, button, clickCell, holds, press, scenario, sees, visit } from "./browser";
import { answerWordCheck, finishSecuring, linkOf, ownKeyOf, readWordsOf, giveWords } from "./devices";
import { soonVerified } from "./lies";
import { evolves, spawnOf } from "./node";
import { Proxy } from "./proxy";

const AXE = readFileSync(join(VECTORS_FOLDER, "../../client/node_modules/axe-core/axe.min.js"), "utf8");
export const PHONE = {
  viewport: { width: 360, height: 640 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};
const WIDE = "W".repeat(64);
const SCREENS = [
  "/games",
  "/games/3",
  "/games/infinite/generations/1000",
  "/fame",
  "/fame#by=best",
  "/lab",
  "/ledger",
  "/entries/1",
  "/lives/23",
  "/tokens/2",
  "/account",
  "/search#q=WW",
  "/trust",
  "/help",
  "/nowhere",
];

export async function isInView(locator: Locator): Promise<boolean> {
  const [box, view] = [await locator.boundingBox(), locator.page().viewportSize()];
  return Boolean(box && view && box.y >= 0 && box.y + box.height <= view.height);
}

/** With SCREENSHOTS set to a folder, it leaves a picture there, to look at. */
async function takePicture(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${name.replace(/\W+/g, "-")}.png` });
}

/** Returns what is wrong. */
export async function inspect(page: Page, name: string): Promise<string[]> {
  await page.evaluate(() => document.fonts.ready.then(() => undefined));
  await takePicture(page, name);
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

/** Runs in the page. Names the innermost things that leave the screen, or whose text leaves them or is cut off. */
function outOfReach(width: number): string[] {
  const faulty = [...document.querySelectorAll<HTMLElement>("body *")].filter((element) => {
    const { left, right } = element.getBoundingClientRect();
    // A name is cut short on purpose, a field scrolls, and the rest is only for screen readers.
    const isExempt = element.closest(".name, .unseen, .lab h1, svg *, option") !== null;
    if (isExempt || right === left) return false;
    const isCut =
      !element.matches("input, textarea, select, .wallet-link") &&
      element.scrollWidth > element.clientWidth + 1;
    return left < -1 || right > width + 1 || isCut;
  });
  return faulty
    .filter((element) => !faulty.some((other) => other !== element && element.contains(other)))
    .map((each) => `${each.tagName} ${String(each.classList)} “${each.textContent.slice(0, 40)}”`);
}

/** Returns what is wrong with text at 150% and 200% by the browser's setting, and at 200% by a style sheet. */
async function inspectLargeText(page: Page, name: string): Promise<string[]> {
  const browser = await page.context().newCDPSession(page);
  async function setText(standard: number, scale = 1) {
    await browser.send("Page.setFontSizes", { fontSizes: { standard } });
    await page.evaluate((size) => (document.documentElement.style.fontSize = size), `${100 * scale}%`);
    await page.waitForFunction(
      (px) => getComputedStyle(document.documentElement).fontSize === `${px}px`,
      standard * scale,
    );
  }
  const faults: string[] = [];
  for (const [standard, scale] of [
    [24, 1],
    [32, 1],
    [16, 2],
  ] as const) {
    await setText(standard, scale);
    const size = `${scale} x ${standard}px`;
    // A toast that has grown takes a moment to find a new place.
    await page.waitForFunction(
      (width) => (document.querySelector(".toast")?.getBoundingClientRect().right ?? 0) <= width,
      PHONE.viewport.width,
    );
    const found = await page.evaluate(outOfReach, PHONE.viewport.width);
    faults.push(...found.map((fault) => `${name}, with text of ${size}: ${fault}`));
    await takePicture(page, `${name} ${size}`);
  }
  await setText(16);
  return faults;
}

/** Defines a test that opens every screen on one device, and checks its layout and accessibility. */
export function everyScreen(size: string, device: BrowserContextOptions): void {
  scenario(
    `each screen fits a ${size}, and passes axe in the light and in the dark theme`,
    { flags: ["--spawn-cost", "0"], requestsFail: true, skipsTime: true, isSecure: true },
    async ({ node, open }) => {
      await node.strangerPlays(evolves(64), 20);
      await node.strangerPlays([spawnOf(3, 6, 2), spawnOf(32, 8, 103, 1), ...evolves(40, 1)]);
      const link = await Proxy.to(node);
      const page = await open("/", { via: link, device });
      const faults: string[] = [];
      const themes: ("light" | "dark")[] = ["light", "dark"];
      async function enlarge(on: Page, screen: string) {
        if (device.isMobile) faults.push(...(await inspectLargeText(on, `${size} ${screen}`)));
      }
      async function look(screen: string) {
        for (const colorScheme of themes) {
          await page.emulateMedia({ colorScheme });
          await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
          faults.push(...(await inspect(page, `${size} ${colorScheme} ${screen}`)));
        }
        // The next screen loads in the theme that this one ended in.
        themes.reverse();
        await enlarge(page, screen);
      }
      await soonVerified(page);
      // The badge is calm: a move changes neither its colour nor the height of the header.
      const looks = await page.evaluateHandle(() => {
        const [header, badge] = [".masthead", ".trust"].map((name) => document.querySelector(name)) as [
          Element,
          Element,
        ];
        const seen = new Set<string>();
        const note = () => seen.add(`${header.clientHeight} ${getComputedStyle(badge).color}`);
        new MutationObserver(note).observe(header, { subtree: true, childList: true, attributes: true });
        return note();
      });
      await press(page, "Evolve");
      await holds(page, "1 token");
      assert.equal(await looks.evaluate(({ size }) => size), 1);
      await clickCell(page, 0, 0);
      await sees(page, "Settles after");
      assert.ok(await isInView(button(page, "Give life to 1 cell")));
      await look("giving life");
      if (await button(page, "Shapes").isVisible()) {
        await press(page, "Shapes");
        await look("shapes");
        await press(page, "Shapes");
      }
      await press(page, "Give life to 1 cell");
      await sees(page, "1 given life");
      const [wallet, pattern] = [join(node.folder, "wallet.pem"), join(node.folder, "start.rle")];
      writeFileSync(pattern, "x = 3, y = 1\n3o!");
      for (const words of [["keygen"], ["spawn", pattern], ["name", WIDE], ["name", WIDE, "--game", "3"]])
        assert.equal((await node.cli(...words, "--wallet", wallet)).status, 0);

      for (const screen of ["/", ...SCREENS]) {
        await page.goto(screen);
        await page.getByRole("heading", { level: 1 }).waitFor();
        await page.getByText("Loading…").first().waitFor({ state: "detached" });
        await soonVerified(page);
        await look(screen);
      }

      // These share their parts with the screens above, so each is inspected in one theme.
      async function glance(on: Page, screen: string) {
        faults.push(...(await inspect(on, `${size} ${screen}`)));
        await enlarge(on, screen);
      }
      await visit(page, "/lab");
      await press(page, "Improve this one");
      await button(page, "Put it on the board").waitFor();
      await press(page, "Find a long-lived start");
      await button(page, "Put it on the board").nth(1).waitFor();
      await press(page, "Stop searching");
      await page
        .getByText(/^Would rank/)
        .nth(1)
        .waitFor();
      await glance(page, "searching");

      await visit(page, "/secure");
      await button(page, "Show the words").waitFor();
      await glance(page, "securing");
      const words = await readWordsOf(page);
      assert.equal(await page.locator("main :focus").count(), 1, "the focus stays when its button goes");
      await glance(page, "words");
      await answerWordCheck(page, words);
      await glance(page, "word check");
      await finishSecuring(page);
      await glance(page, "secured");

      const other = await open("/sign-in", { via: link, device });
      await glance(other, "sign in");
      await visit(page, await linkOf(other));
      await glance(other, "QR code");
      await page.getByLabel("Your 24 words").waitFor();
      await glance(page, "approving");
      await giveWords(page, "Approve", words);
      await sees(page, "The device is approved");
      await button(other, "Join this account").waitFor();
      await glance(other, "joining");
      await press(other, "Join this account");
      await sees(other, "This device is signed in");

      await visit(page, "/devices");
      await press(page, "Make a key for a bot");
      await press(page, `Revoke ${await ownKeyOf(other)}`);
      await glance(page, "devices");
      await giveWords(page.getByRole("region", { name: "Keys", exact: true }), "Revoke", words);
      await sees(other, "has been revoked");
      await glance(other, "revoked");
      await other.close();

      link.lie = (path, body) => (path.includes("entries?") ? body.replace('"nonce":0', '"nonce":9') : body);
      await page.goto("/ledger");
      await badgeSays(page, "Check failed");
      await look("alarm");
      assert.deepEqual(faults, []);
    },
  );
}
