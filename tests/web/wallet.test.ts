import assert from "node:assert/strict";
import { chmodSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import type { LedgerInfo } from "../../client/web/src/ledger/types";
import { accountOf, follow, holds, press, save, scenario, sees } from "./support/browser";

scenario(
  "a wallet moves to the command line and back, and importing loses none",
  {},
  async ({ node, open }) => {
    const page = await open("/");
    await press(page, "Evolve");
    await holds(page, "1 token");
    const own = await accountOf(page);

    const exported = join(node.folder, "browser.pem");
    copyFileSync(await save(page, "Back it up"), exported);
    chmodSync(exported, 0o600);
    await node.cli("evolve", "--times", "2", "--wallet", exported);
    await holds(page, "3 tokens");
    await press(page, "Evolve");
    await holds(page, "4 tokens");

    const made = join(node.folder, "terminal.pem");
    const { account } = await node.cli("keygen", "--wallet", made);
    await node.cli("evolve", "--game", "0", "--wallet", made);
    await page.locator(".purse").click();
    await page.locator("input[type=file]").setInputFiles(made);
    await holds(page, "1 credit");
    assert.equal(await accountOf(page), account);

    await page.getByLabel("To account").fill(` 0x${own.toUpperCase()} `);
    await page.getByLabel("Amount").fill("1");
    await press(page, "Send");
    await sees(page, "Sent 1 credit");
    await page.reload();
    await press(page, "Switch to it");
    await holds(page, "4 tokens");
    await holds(page, "1 credit");

    await press(page, "A token");
    await page.getByLabel("To account").fill(String(account));
    await page.getByLabel("Token number").fill("2");
    await press(page, "Send");
    await holds(page, "3 tokens");
  },
);

scenario(
  "an entry is found by index, id or account, and its proof verifies offline",
  {},
  async ({ node, open }) => {
    const page = await open("/");
    await press(page, "Evolve");
    await holds(page, "1 token");
    const { id } = await node.get<{ id: string }>("/v1/entries/1");
    const account = await accountOf(page);

    for (const [query, path] of [
      [account, `/accounts/${account}`],
      [`0X${account} `, `/accounts/${account}`],
      ["0", "/entries/0"],
      [id, "/entries/1"],
    ] as const) {
      await follow(page, "Ledger");
      await page.getByRole("searchbox").fill(query);
      await press(page, "Find");
      await page.waitForURL(`**${path}`);
    }
    const { key } = await node.get<LedgerInfo>("/v1/ledger");
    const { ok, index } = await node.cli("verify", await save(page, "Save the proof"), "--key", key);
    assert.deepEqual([ok, index], [true, 1]);
  },
);
