import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import type { Page } from "playwright-core";
import type { LedgerInfo, Proofs } from "@sdk/ledger/types";
import {
  badgeSays,
  follow,
  holds,
  isAlarmed,
  press,
  save,
  scenario,
  sees,
  seesGeneration,
  type Stage,
} from "./support/browser";
import { evolves, TestNode } from "./support/node";
import { Proxy } from "./support/proxy";

const FAILING = { requestsFail: true };

async function verifyEvidence(page: Page, node: TestNode) {
  const { key } = await node.get<LedgerInfo>("/v1/ledger");
  return node.cli("verify", await save(page, "Save the evidence"), "--key", key);
}

scenario("a restart loses no move, and the page catches up", FAILING, async ({ node, open }) => {
  const page = await open("/");
  await press(page, "Evolve");
  await holds(page, "1 token");

  await node.kill();
  await sees(page, "The node cannot be reached");
  await press(page, "Evolve");
  await sees(page, "pending");
  await node.start();
  await node.strangerPlays(evolves(5));
  await seesGeneration(page, 8);
  await holds(page, "2 tokens");
  await badgeSays(page, "Verified");
  assert.equal(await page.locator(".alarm").count(), 0);
});

scenario("without the event stream it polls", FAILING, async ({ node, open }) => {
  const page = await open("/help");
  await page.route("**/v1/events*", (route) => route.abort());
  await page.goto("/");
  await seesGeneration(page, 1);
  await node.strangerPlays(evolves(3));
  await seesGeneration(page, 4);
});

scenario(
  "a node that rewrites its history, or swaps its ledger, is caught",
  FAILING,
  async ({ node, open }) => {
    const rollBack = await node.snapshot();
    await node.strangerPlays(evolves(1));
    const page = await open("/ledger");
    await sees(page, "signed a log of 2 entries");

    await rollBack();
    await sees(page, "It is lagging, or it was rolled back");
    await badgeSays(page, "Log is shorter");
    await node.strangerPlays(evolves(2));
    await isAlarmed(page, "History was rewritten");
    assert.equal((await verifyEvidence(page, node)).verdict, "fork");
    const evidence = readFileSync(await save(page, "Save the evidence"), "utf8");
    await press(page, "Dismiss the warning");
    await badgeSays(page, "Verified");
    await page.locator(".trust").click();
    assert.equal(readFileSync(await save(page, "Save its evidence"), "utf8"), evidence);

    await node.kill();
    rmSync(node.data, { recursive: true });
    await node.start();
    await isAlarmed(page, "serves a different ledger");
    await press(page, "Trust the new ledger");
    await sees(page, "signed a log of 1 entry");
    await node.strangerPlays(evolves(1), 3);
    await sees(page, "signed a log of 4 entries");
    await badgeSays(page, "Verified");
  },
);

/** Shows the page 522 entries, puts a copy of 2 in their place, and evolves. */
async function evolveAfterRollback({ node, open }: Stage, { reload }: { reload: boolean }) {
  const page = await open("/");
  await press(page, "Evolve");
  await holds(page, "1 token");
  const rollBack = await node.snapshot();
  await press(page, "Evolve");
  await holds(page, "2 tokens");
  await follow(page, "Ledger");
  await sees(page, "signed a log of 3 entries");
  await node.strangerPlays(evolves(1, 0), 519);
  await sees(page, "signed a log of 522 entries");

  if (reload) await page.reload();
  await rollBack();
  await follow(page, "Infinite");
  await holds(page, "1 token");
  // An honest node would refuse the move on seeing the longer checkpoint, so this one does not see it.
  await page.route("**/v1/transactions/batch", (route) => {
    const headers = route.request().headers();
    delete headers["lifeledger-checkpoint"];
    return route.continue({ headers });
  });
  await press(page, "Evolve");
  return page;
}

scenario("a move that is logged below the size seen before shows a rollback", FAILING, async (stage) => {
  const { node } = stage;
  const page = await evolveAfterRollback(stage, { reload: true });
  await isAlarmed(page, "had signed 522 entries, and then put your new move in a log of 3");
  await node.strangerPlays(evolves(1));
  await page.reload();
  await isAlarmed(page, "It was rolled back");
  assert.match(
    String((await verifyEvidence(page, node)).detail),
    /of 522 and 3 entries, which are not shown/,
  );

  await node.strangerPlays(evolves(1, 0), 600);
  await isAlarmed(page, "the signed log of 604 entries does not extend");
  assert.equal((await verifyEvidence(page, node)).status, 0);
});

scenario("a visit that saw the log at that size detects the fork at once", FAILING, async (stage) => {
  const page = await evolveAfterRollback(stage, { reload: false });
  // That move had a nonce from the lost history.
  await sees(page, "Failed: The node refused this move as out of order");
  await press(page, "Evolve");
  await isAlarmed(page, "does not extend the signed log of 3");
  assert.equal((await verifyEvidence(page, stage.node)).verdict, "fork");
});

scenario(
  "a move carries the newest checkpoint, and a node that has lost moves says so",
  FAILING,
  async ({ node, open }) => {
    await node.strangerPlays(evolves(1), 2);
    const link = await Proxy.to(node);
    const first = await open("/ledger", { via: link });
    await sees(first, "signed a log of 3 entries");
    const { checkpoint } = await node.get<Proofs>("/v1/proofs");

    // This tab verifies nothing itself.
    link.lie = (path, body) => (path.includes("proofs") ? undefined : body);
    const page = await open("/", { context: first.context(), via: link });
    const problem = { status: 409, code: "rolled_back", detail: "it has signed a longer log" };
    for (const answer of [problem, { results: [problem] }]) {
      link.script = () => Promise.resolve(JSON.stringify(answer));
      await page.reload();
      await press(page, "Evolve");
      await sees(page, /Failed: This node has lost moves that it had signed.*This move was not made/);
    }
    assert.deepEqual(link.checkpoints, Array(2).fill(Buffer.from(checkpoint).toString("base64")));

    const newcomer = await open("/", { via: link });
    link.script = (forward) => forward();
    await press(newcomer, "Evolve");
    await holds(newcomer, "1 token");
    assert.deepEqual(link.checkpoints.slice(2), [undefined]);
  },
);

scenario(
  "a returning player stops a node that was put back to a snapshot",
  FAILING,
  async ({ node, open }) => {
    const rollBack = await node.snapshot();
    const page = await open("/");
    await press(page, "Evolve");
    await holds(page, "1 token");
    await badgeSays(page, "Verified");

    await rollBack();
    await page.reload();
    await press(page, "Evolve");
    await sees(page, /Failed: This node has lost moves that it had signed/);
    assert.equal((await node.get<LedgerInfo>("/v1/ledger")).size, 1);
    assert.equal((await fetch(`${node.url}/healthz`)).status, 503);
  },
);

scenario("a replica plays like any node, and says why it has stopped", FAILING, async ({ node, open }) => {
  const rollBack = await node.snapshot();
  const replica = new TestNode(["--follow", node.url]);
  try {
    await replica.start();
    const page = await open("/", { via: replica });
    await press(page, "Evolve");
    await holds(page, "1 token");

    await rollBack();
    await node.strangerPlays(evolves(2));
    await sees(page, /This node reports trouble.*stopped following.*fork/);
    await seesGeneration(page, 2);
  } finally {
    await replica.remove();
  }
});
