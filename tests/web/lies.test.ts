// A proxy lies to a real browser. The badge must not say Verified, and the alarm must last.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { boardHash, boardOf } from "../../client/web/src/ledger/rows";
import type { Generation, LedgerInfo, Proofs } from "../../client/web/src/ledger/types";
import { badgeSays, holds, isAlarmed, press, save, scenario, sees, seesGeneration } from "./support/browser";
import { LYING, soonAlarmed, soonVerified } from "./support/lies";
import { evolves, spawnOf, TestNode } from "./support/node";
import { Proxy } from "./support/proxy";

const FRIEND = "f889af2726bee428c8063af62f44796370c64fd4248487c084162c191cd6f671";

type Edit = (body: string) => string;
const swap =
  (from: string | RegExp, to: string): Edit =>
  (body) =>
    body.replace(from, to);
/** A block in the corner of every board, with the hash to match. It keeps to the rule too. */
const addBlock: Edit = (body) =>
  JSON.stringify(JSON.parse(body), (_, value: Partial<Generation> | null) => {
    if (!value?.board_hash || !value.rows) return value;
    const rows = [...value.rows.slice(0, 28), 3 << 28, 3 << 28, 0, 0];
    return { ...value, rows, board_hash: boardHash(boardOf(rows)) };
  });

/** A page, the reads that are altered, how, and what the alarm says. */
const LIES: [string, RegExp, Edit, RegExp][] = [
  ["/accounts/ME", /accounts\/\w+$/, swap('"credits":2', '"credits":200'), /a balance of account/],
  ["/accounts/ME", /accounts\/\w+$/, swap('"credits":2', '"credits":1'), /a balance of account/],
  ["/accounts/ME", /tokens\?/, swap('"token":4', '"token":5'), /token 5 falsely/],
  ["/accounts/ME", /statement/, swap('"credits":3', '"credits":4'), /entry \d falsely/],
  ["/tokens/2", /tokens\/2$/, swap(/"used":\{.*\}\}/, '"used":null}'), /token 2 falsely/],
  ["/", /latest=/, addBlock, /generation 5 of Infinite falsely/],
  ["/games/infinite/generations/3", /from=/, addBlock, /generation 3 of Infinite falsely/],
  [
    "/games/infinite/generations/2",
    /from=/,
    swap(/"rows":\[0/, '"rows":[7'),
    /Generation 2 of Infinite does not follow the rule/,
  ],
  ["/games/1", /games\/1$/, swap('"entry":2', '"entry":3'), /the entry that spawned Game 1 falsely/],
  ["/tokens/3", /tokens\/3$/, () => "null", /the absence of token 3 falsely/],
  ["/games", /games\?/, addBlock, /of Game \d falsely/],
  ["/fame", /games\?/, swap(/"owner":"\w+"/, `"owner":"${FRIEND}"`), /of Game 1 falsely/],
  ["/games/1", /games\/1$/, swap("B3/S23", "B36/S23"), /of Game 1 falsely/],
  ["/ledger", /entries\?/, swap('"amount":1', '"amount":9'), /entry 4 falsely/],
  [
    "/ledger",
    /entries\?/,
    swap('"index":4', '"index":40'),
    /entry 40, but keeps signing a log that ends before it/,
  ],
  ["/entries/1", /entries\/1$/, swap('"nonce":0', '"nonce":1'), /entry 1 falsely/],
  ["/", /proofs/, swap("\\n5\\n", "\\n6\\n"), /checkpoint is not signed by the ledger's key/],
  ["/", /proofs/, swap(/(record game infinite \S+ \S+) 5/, "$1 6"), /false proof of game infinite/],
  [
    "/ledger",
    /proofs/,
    swap(/("text":"[^"]*","path":\[")\w{8}/, "$100000000"),
    /is not in the log that it signed/,
  ],
];

scenario("each lie about a board, a balance, a token or a row is caught", LYING, async ({ node, open }) => {
  const player = node.stranger();
  await player(evolves(4));
  await player([...evolves(3, 0), spawnOf(7)]);
  await player([{ call: "give_life", token: 2, row: 0, col: 0 }]);
  await player([
    { call: "send_credits", amount: 1, to: FRIEND },
    { call: "send_token", token: 5, to: FRIEND },
  ]);
  const { owner } = await node.get<{ owner: string }>("/v1/games/1");
  const { key } = await node.get<LedgerInfo>("/v1/ledger");

  const link = await Proxy.to(node);
  const page = await open("/help", { via: link });
  for (const [address, reads, edit, alarm] of LIES) {
    const path = address.replace("ME", owner);
    if (new URL(page.url()).pathname !== path) await page.goto(path);
    await soonVerified(page);
    link.lie = (read, body) => (reads.test(read) ? edit(body) : body);
    await page.reload();
    await soonAlarmed(page, alarm);

    link.lie = (_, body) => body;
    await page.reload();
    await isAlarmed(page, alarm);
    await badgeSays(page, "Check failed");
    if (alarm.source.endsWith("falsely"))
      assert.equal((await node.cli("verify", await save(page, "Save the evidence"), "--key", key)).ok, true);
    await Promise.all([page.waitForEvent("load"), press(page, "Dismiss the warning")]);
    await soonVerified(page);
  }
});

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
    assert.doesNotMatch(await page.locator(".trust").innerText(), /Verified/);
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
      await sees(page, "This page does not know the call “burn”");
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
    await badgeSays(page, "Another ledger");
    await seesGeneration(page, 8);
    link.node = node;
    await badgeSays(page, "Verified");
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
    for (let i = 0; i < 30; i++) await page.clock.runFor(4000);
    link.lie = (_, body) => body;
    await holds(page, round === 0 ? "1 token" : "2 tokens");
    await badgeSays(page, "Verified");
    await sees(page, `evolved Infinite to ${2 + round}`);
    assert.equal(await page.getByRole("alert").count(), 0);
  }
});
