import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import type { Page } from "playwright-core";
import type { LedgerInfo } from "../../client/web/src/ledger/types";
import { follow, holds, press, save, scenario, sees, seesGeneration, type Stage } from "./support/browser";
import { evolves, TestNode } from "./support/node";

const FAILING = { requestsFail: true };

/** Has the node's answers on some paths reach the page altered. */
function tamper(page: Page, node: TestNode, paths: RegExp, alter: (body: string) => string) {
  return page.route(paths, async (route) => {
    const { pathname, search } = new URL(route.request().url());
    const response = await fetch(node.url + pathname + search);
    await route.fulfill({ body: alter(await response.text()) });
  });
}

const isAlarmed = (page: Page, about: string) => page.locator(".alarm").getByText(about).waitFor();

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
  await page.getByRole("link", { name: "Verified", exact: true }).waitFor();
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

scenario("a node that lies is caught", FAILING, async ({ node, open }) => {
  await node.strangerPlays(evolves(4));
  const page = await open("/help");
  const visit = async (path: string, paths: RegExp, alter: (body: string) => string) => {
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.route("**/v1/events*", (route) => route.abort());
    await tamper(page, node, paths, alter);
    await page.goto(path);
  };

  await visit("/", /\/checkpoint$/, (note) => note.replace("\n2\n", "\n3\n"));
  await isAlarmed(page, "The checkpoint is not signed by the ledger's key");

  await visit("/", /\/proof$/, (proof) => proof.replace(/^\S{43}=$/m, Buffer.alloc(32).toString("base64")));
  await press(page, "Evolve");
  await isAlarmed(page, "Entry 2, as the node reported it, is not in the log");

  await visit("/", /\/v1\/entries\?limit/, (list) =>
    list.replace(/"board_hash":"\w+"/g, `"board_hash":"${"0".repeat(64)}"`),
  );
  await seesGeneration(page, 6);
  await node.strangerPlays(evolves(1));
  await isAlarmed(page, "Generation 7 of Infinite does not follow the rule");

  // Two true boards with their true hashes, in the wrong order.
  const swap = (list: string) =>
    list.replace(/"generation":([34])\b/g, (_, n) => `"generation":${7 - Number(n)}`);
  await visit("/games/infinite/generations/3", /\/generations\?/, swap);
  await isAlarmed(page, "Generation 3 of Infinite does not follow the rule");

  await visit("/entries/1", /\/v1\/entries\/1$/, (entry) => entry.replace(/"nonce":0/, '"nonce":1'));
  await isAlarmed(page, "summary of entry 1 is not what the entry says");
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
    await node.strangerPlays(evolves(2));
    await isAlarmed(page, "History was rewritten");
    assert.equal((await verifyEvidence(page, node)).verdict, "fork");

    await node.kill();
    rmSync(node.data, { recursive: true });
    await node.start();
    await isAlarmed(page, "serves a different ledger");
    await press(page, "Trust the new ledger");
    await sees(page, "signed a log of 1 entry");
  },
);

/** Shows the page 522 entries, puts a copy of 2 in their place, and evolves. */
async function evolveAfterRollback({ node, open }: Stage, { keepTiles }: { keepTiles: boolean }) {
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

  if (!keepTiles) await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await rollBack();
  await follow(page, "Infinite");
  await holds(page, "1 token");
  await press(page, "Evolve");
  return page;
}

scenario("a move that lands below what was seen is no lag", FAILING, async (stage) => {
  const { node } = stage;
  const page = await evolveAfterRollback(stage, { keepTiles: false });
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

scenario("with the old tiles in its cache, the browser convicts at once", FAILING, async (stage) => {
  const page = await evolveAfterRollback(stage, { keepTiles: true });
  await isAlarmed(page, "does not extend the signed log of 3");
  assert.equal((await verifyEvidence(page, stage.node)).verdict, "fork");
});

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
