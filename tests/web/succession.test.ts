// A browser meets a successor, or a read-only node, at the address that it knows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import type { LedgerInfo } from "@sdk/ledger/types";
import { badgeSays, follow, holds, press, save, scenario, sees } from "./support/browser";
import { evolves } from "./support/node";

const RESTARTS = { requestsFail: true };

async function seesSigned(page: Page, entries: number): Promise<void> {
  await follow(page, "Ledger");
  await sees(page, `signed a log of ${entries} entries`);
}

scenario(
  "a successor is followed only when the player says so, in every tab",
  RESTARTS,
  async ({ node, open }) => {
    const page = await open("/");
    await press(page, "Evolve");
    await seesSigned(page, 2);

    for (const [round, origin] of ["second", "third"].entries()) {
      const key = await node.succeed(origin);
      await sees(page, "Its log extends all that this browser had seen");
      await sees(page, "Anyone can make a successor, so get its key by a second channel");
      await page.getByRole("alert").getByText(key).waitFor();
      assert.equal(await page.locator(".alarm").count(), 0);

      const tab = await open("/", { context: page.context() });
      await badgeSays(tab, "New key");
      await press(tab, "Evolve");
      await sees(tab, "another ledger than the one that you trust");
      assert.equal((await node.get<LedgerInfo>("/v1/ledger")).size, 3 + 2 * round);

      await press(page, "Follow the successor");
      await badgeSays(tab, "Verified");
      await press(tab, "Evolve");
      await holds(tab, `${round + 2} tokens`);
      await tab.close();
      await sees(page, `signed a log of ${4 + 2 * round} entries`);
    }

    await follow(page, "entry 4");
    await page.getByRole("heading", { name: "Succession" }).waitFor();
    await sees(page, "checked that the entry is in the signed log");
    await badgeSays(await open("/entries/1"), "Verified");
  },
);

scenario(
  "a successor that left moves behind gets the same warning as a fork",
  RESTARTS,
  async ({ node, open }) => {
    const page = await open("/");
    await press(page, "Evolve");
    await seesSigned(page, 2);
    await node.strangerPlays(evolves(1, 0), 298);
    await sees(page, "signed a log of 300 entries");
    const seen = readFileSync(await save(page, "Save it"), "utf8");

    await node.succeed("successor", 100);
    await page.locator(".alarm").getByText("does not extend the 300 entries").waitFor();
    await node.strangerPlays(evolves(1, 0), 400);
    await page.reload();
    await badgeSays(page, "Diverged");
    assert.equal(readFileSync(await save(page, "Save the old checkpoint"), "utf8"), seen);

    await press(page, "Follow the successor");
    await badgeSays(page, "Verified");
    assert.equal(readFileSync(await save(page, "Save the old checkpoint"), "utf8"), seen);
    await follow(page, "Infinite");
    await press(page, "Evolve");
    await seesSigned(page, 502);
    assert.equal(await page.locator(".alarm").count(), 0);
  },
);

scenario(
  "a node that reports another key than its succession's raises an alarm",
  RESTARTS,
  async ({ node, open }) => {
    const { key } = await node.get<LedgerInfo>("/v1/ledger");
    await node.succeed("successor");
    const info = await node.get<LedgerInfo>("/v1/ledger");
    const page = await open("/licences.txt");
    await page.route("**/v1/ledger", (route) => route.fulfill({ json: { ...info, key } }));
    await page.goto("/");
    await page.locator(".alarm").getByText("not those of its founding entries").waitFor();
  },
);

scenario(
  "a move whose reply was lost is found in the successor that has it",
  RESTARTS,
  async ({ node, open }) => {
    const page = await open("/");
    await badgeSays(page, "Verified");
    await page.route(
      "**/v1/transactions/batch",
      async (route) => {
        await fetch(`${node.url}/v1/transactions/batch`, {
          method: "POST",
          body: route.request().postData(),
          headers: { connection: "close" },
        });
        await node.succeed("successor");
        await route.abort();
      },
      { times: 1 },
    );
    await press(page, "Evolve");
    await badgeSays(page, "New key");
    await page.locator(".feed .pending").waitFor({ state: "detached" });
    assert.equal(await page.locator(".feed .failed, .alarm").count(), 0);
    await holds(page, "1 token");
  },
);

scenario("a read-only node says so, and refuses a move at once", RESTARTS, async ({ node, open }) => {
  await node.strangerPlays(evolves(3));
  await badgeSays(await open("/"), "Verified");
  await node.kill();
  node.flags.push("--read-only");
  await node.start();
  const page = await open("/");
  await sees(page, "This node is read-only. You can look");
  await badgeSays(page, "Verified");
  await press(page, "Evolve");
  await sees(page, "Failed: This node is read-only");
});
