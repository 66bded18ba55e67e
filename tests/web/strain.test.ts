// The app works under strain. How quickly is for strain.bench.ts to say.
import assert from "node:assert/strict";
import type { Call } from "@sdk/ledger/types";
import { Bot } from "./support/bot";
import { badgeSays, follow, holds, press, scenario, sees, seesGeneration } from "./support/browser";
import { evolves } from "./support/node";
import { Proxy } from "./support/proxy";
import { slowLinkTo } from "./support/slow-link";

scenario("ten windows of one browser all play", {}, async ({ open }) => {
  const windows = [await open("/")];
  while (windows.length < 10) windows.push(await open("/", { context: windows[0]?.context() }));
  for (const [i, window] of windows.entries()) {
    await press(window, "Evolve");
    await seesGeneration(window, i + 2);
  }
  for (const window of windows) {
    await holds(window, "10 tokens");
    await badgeSays(window, "Verified");
  }
});

scenario("a busy world on a slow link shows every list, and raises no alarm", {}, async ({ node, open }) => {
  const [bot, via] = [new Bot(node), await slowLinkTo(node)];
  const page = await open("/help", { via });
  // A token goes back and forth too, so that no seal need agree with what was shown.
  const friend = new Bot(node);
  const pass = (to: Bot): Call[][] => [[{ call: "send_token", token: 2, to: to.account }]];
  await friend.play([evolves(1)]);
  const mover = new Bot(node);
  await mover.busyWhile(
    200,
    (nth) => evolves(1, nth % 2 ? 0 : "infinite"),
    async () => {
      await follow(page, "Infinite");
      await press(page, "Evolve");
      await holds(page, "1 token");
      await page.locator(".wallet-link .proof:not(.open)").waitFor();
      await follow(page, "Creator");
      await sees(page, "Lifespan");
      await follow(page, "Ledger");
      await sees(page, "1 move of this visit proven");
      await page.locator(".feed .player").first().click();
      await sees(page, "Unused");
      await sees(page, /now [\d,]+ tokens/);
      await page.goto("/tokens/2");
      for (let i = 0; i < 30; i++) {
        await friend.play(pass(bot));
        await page.waitForTimeout(130);
        await bot.play(pass(friend));
        await page.waitForTimeout(130);
      }
    },
  );
  await badgeSays(page, "Verified");
});

scenario("the app works under a proxy's prefix", {}, async ({ node, open }) => {
  const link = await Proxy.to(node);
  link.prefix = "/life";
  const page = await open("/life/", { via: link });
  await press(page, "Evolve");
  await holds(page, "1 token");
  await press(page, "Back");
  await page.waitForURL("**/life/games/infinite/generations/1");
  await follow(page, "Lab");
  await sees(page, "Settles after");
  for (const path of [
    "",
    "games",
    "games/0",
    "fame",
    "ledger",
    "entries/1",
    "tokens/2",
    "account",
    "lab/",
    "help",
    "trust",
  ]) {
    await page.goto(`/life/${path}`);
    await badgeSays(page, "Verified");
    assert.equal(await page.locator('a:not([href^="/life/"]), :text("Trying again")').count(), 0, path);
  }
});
