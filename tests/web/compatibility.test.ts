// What a release left in a browser opens, whole. See tests/fixtures.

import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { badgeSays, follow, holds, press, scenario, sees } from "./support/browser";

const RELEASE_1 = join(VECTORS_FOLDER, "../fixtures/release-1");

scenario(
  "release 1's wallets, pin, draft and theme are all still there",
  { requestsFail: true },
  async ({ node, open }) => {
    await node.kill();
    rmSync(node.data, { recursive: true });
    cpSync(join(RELEASE_1, "data"), node.data, { recursive: true });
    await node.start();
    const stored = JSON.parse(readFileSync(join(RELEASE_1, "browser.json"), "utf8")) as Record<
      string,
      string
    >;
    // A page that is not the app, and so stores nothing itself. It has no icon, whose request fails.
    const page = await open("/licences.txt");
    await page.evaluate(
      (items) => Object.entries(items).forEach(([name, value]) => localStorage.setItem(name, value)),
      stored,
    );

    await page.goto("/lab");
    await sees(page, "Generation 0 · 4 alive");
    await sees(page, "HighLife");
    await holds(page, "7 credits");
    await badgeSays(page, "Verified");
    await page.reload();
    await sees(page, "Generation 0 · 4 alive");
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");

    await follow(page, "Infinite");
    await press(page, "Evolve");
    await holds(page, "16 tokens");
    await page.locator(".purse").click();
    await press(page, "Switch to it");
    await sees(page, "f889af2726bee428c8063af62f44796370c64fd4248487c084162c191cd6f671");
    assert.equal(await page.getByText("Not backed up").count(), 0);

    await page.close();
    await node.kill();
    rmSync(node.data, { recursive: true });
    await node.start();
    await sees(await open("/", { context: page.context() }), "serves a different ledger");
  },
);
