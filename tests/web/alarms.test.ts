// Which faults of a node or a network raise an alarm, and which only leave the screen unproved.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import type { Generation, Proofs } from "@sdk/ledger/types";
import { BADGE, badgeSays, holds, isAlarmed, press, scenario, sees, seesGeneration } from "./support/browser";
import { skippingTime } from "./support/clock";
import { FRIEND, LYING, soonAlarmed, soonVerified } from "./support/lies";
import { evolves, TestNode } from "./support/node";
import { Proxy } from "./support/proxy";

scenario(
  "what the node will not prove, or garbles, is not called verified",
  LYING,
  async ({ node, open }) => {
    const account = await node.strangerPlays([
      ...evolves(2, 0),
      { call: "send_credits", amount: 1, to: FRIEND },
    ]);
    const link = await Proxy.to(node);
    const page = await open(`/accounts/${account}`, { via: link });
    await badgeSays(page, "Verified");
    link.lie = (path, body) =>
      path.includes("proofs") ? JSON.stringify({ ...(JSON.parse(body) as Proofs), records: [] }) : body;
    await node.strangerPlays(evolves(1));
    await sees(page, "The node gives no proof of some of what it shows");
    await page.locator(".marked > .proof.open").waitFor();

    link.lie = (_, body) => body.replace('"amount":1', '"amount":"1"');
    await page.goto("/ledger");
    await page.getByRole("region", { name: "Entries" }).getByText("Trying again").waitFor();
    link.lie = (path, body) => (path.endsWith("entries/1") ? body.replace('"transaction"', '"other"') : body);
    await page.goto("/entries/1");
    await sees(page, "has signed this entry, but does not show it");

    // Leaving the page, or failing now and then, does not end a pending check.
    let rounds = 0;
    link.lie = (path, body) => {
      if (path.includes("proofs")) return ++rounds % 3 === 0 ? "" : body;
      return path.endsWith(account) ? body.replace('"credits":1', '"credits":999') : body;
    };
    await page.goto(`/accounts/${account}`);
    await page.locator(".stats").getByText("999").waitFor();
    await page.locator(".trust").click();
    assert.notEqual(await page.locator(".trust a").innerText(), BADGE.Verified);
    await soonAlarmed(page, "a balance of account");
  },
);

scenario(
  "a call or an event that the app does not know is never shown as proved",
  LYING,
  async ({ node, open }) => {
    const account = await node.strangerPlays(evolves(1));
    const link = await Proxy.to(node);
    link.lie = (_, body) => body.replace('"calls":[', '"calls":[{"call":"burn","amount":1},');
    const page = await open("/help", { via: link });
    for (const address of ["/", "/ledger", "/entries/1", `/accounts/${account}`]) {
      await page.goto(address);
      await sees(page, "does not know the call “burn”. Reload the page");
      await badgeSays(page, "Not yet proved");
    }
    link.lie = (_, body) => body.replace('"event":"evolved"', '"event":"burned"');
    await page.goto("/entries/1");
    await soonAlarmed(page, "entry 1 falsely");
  },
);

scenario("a revival that is left out of history is caught", LYING, async ({ node, open }) => {
  await node.strangerPlays([...evolves(1), { call: "give_life", token: 2, row: 12, col: 29 }, ...evolves(2)]);
  const link = await Proxy.to(node);
  link.lie = (path, body) => {
    if (!path.includes("from=")) return body;
    const erase = (served: Generation) => ({
      ...served,
      revived: [],
      rows: served.rows.map((row, y) => (served.revived.length > 0 && y === 12 ? Number(row) & ~4 : row)),
    });
    return JSON.stringify({
      generations: (JSON.parse(body) as { generations: Generation[] }).generations.map(erase),
      next: null,
    });
  };
  await isAlarmed(
    await open("/games/infinite/generations/2", { via: link }),
    "Generation 3 of Infinite does not follow the rule",
  );
});

scenario("a made-up receipt is caught, across a reload", LYING, async ({ node, open }) => {
  await node.strangerPlays(evolves(1));
  for (const [index, alarm] of [
    [1, "your move as entry 1 falsely"],
    [2, "your move as entry 2, but keeps signing a log that ends before it"],
  ] as const) {
    const link = await Proxy.to(node);
    link.script = () =>
      Promise.resolve(JSON.stringify({ results: [{ id: "", index, time: 1, events: [] }] }));
    link.lie = (path, body) => (path.includes("proofs") ? undefined : body);
    const page = await open("/", { via: link });
    await press(page, "Evolve");
    await page.waitForFunction(() => Object.keys(localStorage).some((name) => name.includes("receipt:")));
    await page.reload();
    link.lie = (_, body) => body;
    await soonAlarmed(page, alarm);
  }
});

scenario("a fork is caught though it is shown with an old checkpoint", LYING, async ({ node, open }) => {
  const twin = new TestNode([]);
  await node.kill();
  cpSync(node.data, twin.data, { recursive: true });
  await Promise.all([node.start(), twin.start()]);
  try {
    await node.strangerPlays(evolves(1));
    await twin.strangerPlays(evolves(2), 2);
    const link = await Proxy.to(node);
    const page = await open("/", { via: link });
    await seesGeneration(page, 2);
    await badgeSays(page, "Verified");
    link.node = twin;
    link.lie = async (path, body) =>
      path.includes("proofs") ? JSON.stringify(await node.get<Proofs>(path)) : body;
    await page.reload();
    await seesGeneration(page, 5);
    await isAlarmed(page, "entry 1 falsely");
  } finally {
    await twin.remove();
  }
});

scenario("another ledger that stood in for a while leaves no alarm behind", LYING, async ({ node, open }) => {
  const other = new TestNode([]);
  await other.start();
  try {
    await Promise.all([node.strangerPlays(evolves(1)), other.strangerPlays(evolves(7))]);
    const link = await Proxy.to(node);
    const page = await open("/", { via: link });
    await badgeSays(page, "Verified");
    link.node = other;
    await skippingTime(page, badgeSays(page, "Another ledger"));
    await seesGeneration(page, 8);
    link.node = node;
    await soonVerified(page);
  } finally {
    await other.remove();
  }
});

scenario("a long cut, or a portal's page, raises no alarm", LYING, async ({ node, open }) => {
  const link = await Proxy.to(node);
  const page = await open("/", { via: link });
  await badgeSays(page, "Verified");
  for (const [round, answer] of [undefined, "<html>Sign in to this network</html>"].entries()) {
    link.script = (forward) => forward().finally(() => (link.lie = () => answer));
    await press(page, "Evolve");
    await badgeSays(page, "Offline");
    await skippingTime(
      page,
      page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 120_000))),
    );
    link.lie = (_, body) => body;
    await holds(page, round === 0 ? "1 token" : "2 tokens");
    await badgeSays(page, "Verified");
    await sees(page, `evolved Infinite to ${2 + round}`);
    assert.equal(await page.getByRole("alert").count(), 0);
  }
});
