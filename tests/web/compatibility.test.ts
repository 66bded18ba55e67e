// What a release left in a browser opens, whole. See tests/fixtures.

import assert from "node:assert/strict";
import { chmodSync, cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { sign } from "@sdk/ledger/transaction";
import type { Balance, LedgerInfo } from "@sdk/ledger/types";
import { readWallet } from "@sdk/ledger/wallet-file";
import { badgeSays, follow, holds, press, scenario, sees, type Stage } from "./support/browser";
import { secure, storesSecretOf } from "./support/devices";
import { evolves, type TestNode } from "./support/node";

const fixture = (path: string) => join(VECTORS_FOLDER, "../fixtures", path);

/** Puts the node on a release's data folder, and gives a page whose storage is as that release left it. */
async function openAsLeftBy(release: string, { node, open }: Stage): Promise<Page> {
  await node.kill();
  rmSync(node.data, { recursive: true });
  cpSync(fixture(`${release}/data`), node.data, { recursive: true });
  await node.start();
  const stored = JSON.parse(readFileSync(fixture(`${release}/browser.json`), "utf8")) as Record<
    string,
    string
  >;
  // A page that is not the app, and so stores nothing itself. It has no icon, whose request fails.
  const page = await open("/licences.txt");
  await page.evaluate(
    (items) => Object.entries(items).forEach(([name, value]) => localStorage.setItem(name, value)),
    stored,
  );
  return page;
}

scenario(
  "release 1's wallets, pin, draft and theme are all still there",
  { requestsFail: true },
  async ({ node, open }) => {
    const page = await openAsLeftBy("release-1", { node, open });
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
    await page.locator(".wallet-link").click();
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

scenario(
  "release 2's wallet, key and policy are all still there",
  { requestsFail: true, flags: ["--policy", fixture("release-2/trusted.policy")] },
  async (stage) => {
    const page = await openAsLeftBy("release-2", stage);
    await page.goto("/");
    await holds(page, "26 credits");
    await page.locator(".trust").click();
    const given = async (name: string) => (await page.getByRole("textbox", { name }).inputValue()).trim();
    assert.equal(await given("Key"), (await stage.node.get<LedgerInfo>("/v1/ledger")).key);
    assert.equal(await given("Policy"), readFileSync(fixture("release-2/trusted.policy"), "utf8").trim());
    await sees(page, "example.net/validator");

    // The policy was the address's, and now belongs to the ledger that was trusted.
    const { id } = await stage.node.get<LedgerInfo>("/v1/ledger");
    const policy = await given("Policy");
    await stage.node.succeed("successor");
    await sees(page, "Your policy stays with the old ledger");
    await Promise.all([page.waitForEvent("load"), press(page, "Follow the successor")]);
    assert.equal(await given("Policy"), "");
    assert.equal(
      await page.evaluate((name) => localStorage.getItem(name), `lifeledger:policy:${id}`),
      policy,
    );
  },
);

/** Release 2's browser has a policy, so it believes a grant only when that release's validator has signed a seal. */
async function validatingWhile(node: TestNode, task: Promise<unknown>): Promise<void> {
  const state = join(node.folder, "validator");
  cpSync(fixture("release-2/validator"), state, { recursive: true });
  chmodSync(join(state, "validator.key"), 0o600);
  const { key } = await node.get<LedgerInfo>("/v1/ledger");
  const flags = ["--key", key, "--state", state, "--name", "example.net/validator", "--once"];
  const isDone = task.then(() => true);
  while (!(await Promise.race([isDone, sleep(300)]))) await node.cli("validate", node.url, ...flags);
}

for (const release of ["release-1", "release-2"]) {
  scenario(
    `${release}'s pending move resumes, and its account can be secured`,
    {
      requestsFail: true,
      flags: release === "release-2" ? ["--policy", fixture("release-2/trusted.policy")] : [],
    },
    async (stage) => {
      const page = await openAsLeftBy(release, stage);
      const first = readWallet(
        await page.evaluate(() =>
          String(
            localStorage.getItem(`lifeledger:wallet:${String(localStorage.getItem("lifeledger:account"))}`),
          ),
        ),
      );
      const { id: ledger } = await stage.node.get<LedgerInfo>("/v1/ledger");
      const { nonce, credits } = await stage.node.get<Balance>(`/v1/accounts/${first.account}`);
      const transaction = sign(first, { ledger, nonce, expires: Date.now() + 120_000, calls: evolves(1, 0) });
      await page.evaluate(
        (move) => localStorage.setItem("lifeledger:move:1-2", move),
        JSON.stringify({ transaction, seenBefore: 0 }),
      );
      await page.goto("/games/0");
      await holds(page, `${credits + 1} credits`);

      await (release === "release-2" ? validatingWhile(stage.node, secure(page)) : secure(page));
      assert.equal(await storesSecretOf(page, first), false);
      await page.goto("/games/0");
      await press(page, "Evolve");
      await holds(page, `${credits + 2} credits`);
    },
  );
}
