// Entries that have a signer, a claim or a claimed spawn are shown and proved like any other.
import assert from "node:assert/strict";
import { SigningKey } from "@sdk/ledger/keys";
import type { LedgerInfo } from "@sdk/ledger/types";
import { Bot } from "./support/bot";
import { badgeSays, save, scenario, sees } from "./support/browser";
import { claimedSpawn, evolves } from "./support/node";

scenario(
  "each screen proves entries of version 2, and names their signer",
  { flags: ["--spawn-cost", "1"] },
  async ({ node, open }) => {
    const owner = new Bot(node);
    const key = new SigningKey().playingAs(owner.account);
    await owner.play([
      [...evolves(1, 0), { call: "grant", key: key.publicKey, role: "play", until: 2 ** 53 - 1 }],
    ]);
    for (const call of claimedSpawn(owner.account)) await new Bot(node, key).catchUpAndPlay(call);
    await owner.catchUpAndPlay({ call: "revoke", key: key.publicKey });

    const page = await open("/ledger");
    const short = key.publicKey.slice(0, 8);
    for (const text of [
      `granted key ${short} the role play until`,
      `claimed a start · signer ${short}`,
      `revoked key ${short}`,
    ])
      await sees(page, text);
    for (const address of ["/ledger", `/accounts/${owner.account}`, "/games/1", "/entries/3"]) {
      await page.goto(address);
      await sees(page, "claimed in entry 2");
      await sees(page, "Only a replay of the log shows that a signer was one of the sender’s keys");
      await badgeSays(page, "Verified");
    }
    const entryProof = await save(page, "Save the proof");
    await sees(page, `Its signer is key ${short}`);
    await page.goto(`/accounts/${owner.account}/keys`);
    const keysProof = await save(page, "Save a proof");
    await sees(page, `had only the key ${owner.account.slice(0, 8)} (owner)`);
    const { key: ledgerKey } = await node.get<LedgerInfo>("/v1/ledger");
    for (const file of [entryProof, keysProof])
      assert.equal((await node.cli("verify", file, "--key", ledgerKey)).status, 0);
  },
);
