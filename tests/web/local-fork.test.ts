// A rehearsal on a local fork leaves the browser as it was for the real ledger.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { SigningKey } from "@sdk/ledger/keys";
import { boardOf } from "@sdk/ledger/rows";
import type { LedgerInfo } from "@sdk/ledger/types";
import { LIFE } from "@sdk/life/rule";
import { encodeDraft } from "../../client/web/src/lab/link";
import { badgeSays, button, holds, press, scenario, sees, seesGeneration, visit } from "./support/browser";
import { giveWords, importWallet, storesSecretOf } from "./support/devices";
import { evolves, type TestNode } from "./support/node";
import { inspect, PHONE } from "./support/screens";

const NOTICE = "This is a local fork.";
const LAB = `/lab#${encodeDraft({ board: boardOf([...Array<number>(29).fill(0), 6, 12, 4]), rule: LIFE })}`;

/** Serves a new local fork of the node's ledger at its address, or else that ledger again. */
async function serve(node: TestNode, what: "fork" | "real"): Promise<void> {
  await node.kill();
  node.forkOf = what === "fork" ? node.data : undefined;
  await node.start();
}

const storedIn = (page: Page) =>
  page.evaluate(() => Object.fromEntries(Object.entries<string>(localStorage)));

async function spawn(page: Page): Promise<void> {
  await visit(page, LAB);
  await press(page, "Spawn for 0 credits");
  await sees(page, "You spawned");
  await badgeSays(page, "Verified");
}

scenario(
  "a local fork on loopback is checked but never pinned, and never moves a pin",
  { flags: ["--spawn-cost", "0"], requestsFail: true, isSecure: true },
  async ({ node, open }) => {
    const owner = new SigningKey();
    await serve(node, "fork");
    const page = await open("/account", { device: PHONE });
    await sees(page, NOTICE);
    await importWallet(page, owner);
    await sees(page, "Wallet imported");
    await spawn(page);

    await visit(page, "/secure");
    await sees(page, "cannot be secured on a local fork");
    await visit(page, "/sign-in");
    await giveWords(page, "Sign in", owner);
    await sees(page, "This device is signed in");
    assert.ok(await storesSecretOf(page, owner));

    await visit(page, "/");
    await press(page, "Evolve");
    await holds(page, "1 token");
    await badgeSays(page, "Verified");
    assert.deepEqual(await inspect(page, "local-fork"), []);
    await node.strangerPlays(evolves(1));
    const cached = await fetch(`${node.url}/v1/games/infinite/generations/2`);
    assert.equal(cached.headers.get("cache-control"), "no-store");

    // Both tabs start again by themselves when the fork is made anew.
    const tab = await open("/", { context: page.context() });
    await seesGeneration(tab, 3);
    await Promise.all([page.waitForEvent("load"), tab.waitForEvent("load"), serve(node, "fork")]);
    await seesGeneration(tab, 1);
    await tab.close();
    await holds(page, "0 tokens");
    await sees(page, NOTICE);
    await spawn(page);
    assert.equal(await page.locator(".alarm").count(), 0);
    const names = Object.keys(await storedIn(page)).join();
    assert.doesNotMatch(names, /:(ledger|heir|checkpoint|alarms|policy)/);

    // The real ledger is then a first contact, and the rehearsed start is claimed and spawned there.
    await Promise.all([page.waitForEvent("load"), serve(node, "real")]);
    await badgeSays(page, "Verified");
    assert.equal(await page.getByText(NOTICE).count(), 0);
    assert.doesNotMatch(Object.keys(await storedIn(page)).join(), /:(claim|attempt|local-fork)/);
    await spawn(page);
    const { id, size } = await node.get<LedgerInfo>("/v1/ledger");
    assert.equal(size, 3);
    const pinned = await storedIn(page);
    assert.equal(pinned["lifeledger:ledger"], id);

    await serve(node, "fork");
    await sees(page, "now serves a local fork, and not the ledger that you trust");
    assert.equal(await page.locator(".alarm button").count(), 0);
    await visit(page, "/");
    await press(page, "Evolve");
    await sees(page, "another ledger than the one that you trust");
    assert.equal((await node.get<LedgerInfo>("/v1/ledger")).size, 4);
    assert.deepEqual(await storedIn(page), pinned);
  },
);

scenario(
  "elsewhere, a local fork is pinned like any ledger",
  { requestsFail: true },
  async ({ node, open }) => {
    await serve(node, "fork");
    const page = await open("/");
    await sees(page, NOTICE);
    await badgeSays(page, "Verified");
    await serve(node, "fork");
    await button(page, "Follow the successor").waitFor();
  },
);
