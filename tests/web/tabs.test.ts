// The player chooses what to trust in one tab, while another is open.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import type { Page } from "playwright-core";
import type { LedgerInfo } from "@sdk/ledger/types";
import { badgeSays, isAlarmed, press, scenario, sees, type Stage } from "./support/browser";
import { skippingTime } from "./support/clock";
import { evolves, TestNode } from "./support/node";
import { Proxy } from "./support/proxy";

const RESTARTS = { requestsFail: true };

/**
 * The second tab is cut off while the node changes and the player chooses, as a tab in the background hears nothing.
 * Both must then follow the log as it grows.
 */
async function chooseInOneTab(
  { node, open }: Stage,
  change: () => Promise<unknown>,
  choice: string,
): Promise<void> {
  await node.strangerPlays(evolves(1), 4);
  const page = await open("/ledger");
  const tab = await open("/ledger", { context: page.context() });
  for (const each of [page, tab]) await sees(each, "signed a log of 5 entries");
  await tab.route("**/v1/**", (route) => route.abort());
  await badgeSays(tab, "Verified");

  await change();
  await node.strangerPlays(evolves(1, 0), 6);
  await press(page, choice);
  await badgeSays(page, "Verified");
  await tab.unrouteAll();
  for (let round = 0; round < 2; round++) {
    await node.strangerPlays(evolves(1));
    const { size } = await node.get<LedgerInfo>("/v1/ledger");
    for (const each of [tab, page]) {
      await sees(each, `signed a log of ${size} entries`);
      await badgeSays(each, "Verified");
    }
  }
}

scenario("trusting a new ledger raises no alarm in another tab", RESTARTS, async (stage) => {
  const { node } = stage;
  const replace = async () => {
    await node.kill();
    rmSync(node.data, { recursive: true });
    await node.start();
  };
  await chooseInOneTab(stage, replace, "Trust the new ledger");
});

scenario(
  "following a successor that left moves behind raises no alarm in another tab",
  RESTARTS,
  async (stage) => {
    await chooseInOneTab(stage, () => stage.node.succeed("second", 2), "Follow the successor");
  },
);

scenario("a fork that is dismissed does not come back from another tab", RESTARTS, async (stage) => {
  await chooseInOneTab(stage, await stage.node.snapshot(), "Dismiss the warning");
});

scenario(
  "each ledger keeps its own policy and checkpoint",
  { ...RESTARTS, skipsTime: true },
  async ({ node, open }) => {
    const policyOf = (page: Page) => page.getByRole("textbox", { name: "Policy" });
    const other = new TestNode([]);
    await other.start();
    try {
      const rollBack = await node.snapshot();
      await node.strangerPlays(evolves(1));
      const policy = `log ${(await node.get<LedgerInfo>("/v1/ledger")).key}\nquorum none`;
      const link = await Proxy.to(node);
      const page = await open("/trust", { via: link });
      await policyOf(page).fill(policy);
      await press(page, "Save policy");
      await sees(page, "signed a log of 2 entries");

      link.node = other;
      await skippingTime(page, sees(page, "Trust the new ledger"));
      await press(page, "Trust the new ledger");
      await badgeSays(page, "Verified");
      assert.equal(await policyOf(page).inputValue(), "");

      await rollBack();
      await node.strangerPlays(evolves(2));
      link.node = node;
      await skippingTime(page, sees(page, "Trust the new ledger"));
      await press(page, "Trust the new ledger");
      await isAlarmed(page, "History was rewritten");
      assert.equal(await policyOf(page).inputValue(), policy);
    } finally {
      await other.remove();
    }
  },
);
