import assert from "node:assert/strict";
import {
  badgeSays,
  clickCell,
  follow,
  holds,
  press,
  scenario,
  sees,
  seesGeneration,
} from "./support/browser";
import { evolves } from "./support/node";

scenario(
  "the main path works in Firefox",
  { inFirefox: true, flags: ["--spawn-cost", "1"] },
  async ({ node, open }) => {
    const page = await open("/");
    await press(page, "Evolve");
    await holds(page, "1 token");
    await node.strangerPlays(evolves(2));
    await seesGeneration(page, 4);
    await clickCell(page, 3, 3);
    await press(page, "Give life to 1 cell");
    await sees(page, "you gave life to 1 cell");
    await press(page, "Back");
    await seesGeneration(page, 3);

    await follow(page, "Creator");
    await page.getByRole("link", { name: "Game 0" }).click();
    await press(page, "Evolve");
    await holds(page, "1 credit");
    await follow(page, "Lab");
    await clickCell(page, 3, 3);
    await sees(page, "Generation 0 · 6 alive");
    await page.reload();
    await sees(page, "Generation 0 · 6 alive");
    await press(page, "Spawn for 1 credit");
    await seesGeneration(page, 0);

    await page.locator(".wallet-link").click();
    await sees(page, "−1 credit");
    await badgeSays(page, "Verified");

    // Chromium has no `autocorrect` property.
    await follow(page, "Sign in");
    const settings = (field: HTMLElement) => [field.getAttribute("autocorrect"), field.spellcheck];
    assert.deepEqual(await page.getByLabel("Your 24 words").evaluate(settings), ["off", false]);
  },
);

scenario(
  "with cookies blocked, a player can play, and is told what the tab would take with it",
  { inFirefox: "with cookies blocked", flags: ["--spawn-cost", "0"], isSecure: true },
  async ({ open }) => {
    const page = await open("/");
    const asksBeforeLeaving = () =>
      page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    await sees(page, "closing or reloading this tab loses your tokens, credits and drafts");
    await badgeSays(page, "Verified");
    assert.equal(await asksBeforeLeaving(), false);

    await press(page, "Evolve");
    await holds(page, "1 token");
    assert.equal(await asksBeforeLeaving(), true);
    await press(page, "Save your wallet as a file");
    await sees(page, "A wallet file brings an account back.");
    assert.equal(await asksBeforeLeaving(), false);

    await follow(page, "Lab");
    await clickCell(page, 3, 3);
    await sees(page, "Generation 0 · 6 alive");
    await sees(page, "cannot store your drafts");
    await press(page, "Spawn for 0 credits");
    await sees(page, "could not store your claim, so it is saved as");
    assert.equal(await asksBeforeLeaving(), true);
  },
);
