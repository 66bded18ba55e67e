// A proxy leaves things out, or answers another question. All that it shows is true, and still it is not verified.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { boardHash, boardOf } from "../../client/web/src/ledger/rows";
import type { Call, EntryRecord, Generation, StatementLine } from "../../client/web/src/ledger/types";
import { Bot } from "./support/bot";
import { badgeSays, isAlarmed, press, scenario, sees, type Stage } from "./support/browser";
import { evolves, spawnOf, TestNode } from "./support/node";
import { Proxy } from "./support/proxy";

const FREE = { flags: ["--spawn-cost", "0"], requestsFail: true };
const NOT_FOUND = JSON.stringify({ status: 404, code: "not_found", detail: "there is no such thing" });

type Edit = (body: string) => string | Promise<string>;

/** Changes the rows of a page. With `isLast`, it also says that no page follows. */
const editRows =
  <Row>(change: (rows: Row[]) => Row[], isLast = false): Edit =>
  (body) => {
    const { next, ...rest } = JSON.parse(body) as { next: unknown };
    const [[field, rows]] = Object.entries(rest) as [[string, Row[]]];
    return JSON.stringify({ [field]: change(rows), next: isLast ? null : next });
  };
const empty = editRows(() => [], true);
const drop = (position: number) => editRows((rows) => rows.filter((row) => row !== rows.at(position)));
const cutAfter = (kept: number) => editRows((rows) => rows.slice(0, kept), true);

/** Far from the acorn, so a cell that is revived there dies in the next step, and changes nothing else. */
const loneCell = (token: number): Call[] => [{ call: "give_life", token, row: 0, col: 0 }];
const withoutLoneCells = editRows<Generation>((all) =>
  all.map((served) => {
    const rows = [0, ...served.rows.slice(1)];
    return { ...served, revived: [], rows, board_hash: boardHash(boardOf(rows)) };
  }),
);

/** Drops the newest gift of one credit, and makes the balances below it add up. */
const withoutGift = editRows<StatementLine>((lines) => {
  const at = lines.findIndex(({ transaction }) => transaction.calls[0]?.call === "send_credits");
  const raised = (line: StatementLine) => ({
    ...line,
    balance: { ...line.balance, credits: line.balance.credits + 1 },
  });
  return [...lines.slice(0, at), ...lines.slice(at + 1).map(raised)];
});

interface Lie {
  address: string;
  /** What to press there first. */
  buttons?: [card: string, button: string][];
  reads: RegExp;
  edit: Edit;
  alarm: RegExp;
}

async function openAt(
  { open }: Stage,
  link: Proxy,
  { address, buttons = [] }: Pick<Lie, "address" | "buttons">,
): Promise<Page> {
  const page = await open(address, { via: link });
  for (const [card, name] of buttons)
    await page.getByRole("region", { name: card }).getByRole("button", { name, exact: true }).click();
  return page;
}

/** Each screen is verified while the node is honest, and raises its alarm once it is not. */
async function catchAll(stage: Stage, lies: Lie[]): Promise<void> {
  const catchLie = async (lie: Lie) => {
    const link = await Proxy.to(stage.node);
    const page = await openAt(stage, link, lie);
    await badgeSays(page, "Verified");
    link.lie = (path, body) => (lie.reads.test(path) ? lie.edit(body) : body);
    await page.goto("/licences.txt");
    await page.goBack();
    if (lie.address.startsWith("/search")) await page.goto(lie.address);
    await isAlarmed(page, lie.alarm);
    await page.close();
  };
  for (let at = 0; at < lies.length; at += 3) await Promise.all(lies.slice(at, at + 3).map(catchLie));
}

const leftOutOf = (list: string) => new RegExp(`left something out of ${list}`);

scenario("a revived cell that dies without a trace cannot be left out", FREE, async (stage) => {
  const [player, other] = [new Bot(stage.node), new Bot(stage.node)];
  await player.play([evolves(2)]);
  await other.play([evolves(1, 0)]);
  await player.play([loneCell(2)]);
  await other.play([evolves(1, 0)]);
  await player.play([evolves(1), [...evolves(1), ...loneCell(3), ...evolves(1)], loneCell(4)]);

  const edit = withoutLoneCells;
  await catchAll(stage, [
    {
      address: "/games/infinite/generations/3",
      reads: /from=/,
      edit,
      alarm: /generation 3 of Infinite falsely/,
    },
    {
      address: "/games/infinite/generations/5",
      reads: /from=/,
      edit,
      alarm: /generation 5 of Infinite falsely/,
    },
    { address: "/tokens/3", reads: /at=/, edit, alarm: /generation 3 of Infinite falsely/ },
    { address: "/tokens/6", reads: /latest=/, edit, alarm: /generation 6 of Infinite falsely/ },
    {
      address: `/accounts/${player.account}`,
      reads: /at=/,
      edit,
      alarm: /generation [35] of Infinite falsely/,
    },
    { address: "/", reads: /entries\?/, edit: drop(-2), alarm: leftOutOf("the moves in Infinite") },
  ]);
});

scenario("no row can be left out of a list that fits on a page", FREE, async (stage) => {
  const player = new Bot(stage.node);
  await player.play([
    evolves(3),
    [spawnOf(7)],
    evolves(1, 1),
    [spawnOf(15)],
    evolves(1, 1),
    evolves(1, 1),
    loneCell(2),
  ]);
  const account = `/accounts/${player.account}`;
  const each = (edits: Edit[], lie: Omit<Lie, "edit">) => edits.map((edit) => ({ ...lie, edit }));
  await catchAll(stage, [
    ...each([empty, drop(0), drop(2), cutAfter(2)], {
      address: "/ledger",
      reads: /entries\?/,
      alarm: /left something out of the list of entries|where the log ends/,
    }),
    ...each([empty, drop(1)], {
      address: account,
      reads: /tokens\?/,
      alarm: leftOutOf("an account’s tokens"),
    }),
    {
      address: account,
      buttons: [["Tokens", "Unused"]],
      reads: /unused=/,
      edit: drop(0),
      alarm: leftOutOf("an account’s unused tokens"),
    },
    { address: account, reads: /statement/, edit: empty, alarm: leftOutOf("a statement") },
    ...each([empty, drop(0), drop(1)], {
      address: account,
      buttons: [["Activity", "Moves"]],
      reads: /transactions\?/,
      alarm: leftOutOf("an account’s moves"),
    }),
    { address: account, reads: /owner=/, edit: drop(0), alarm: leftOutOf("an account’s games") },
    ...each([empty, drop(0), drop(1)], {
      address: "/games",
      reads: /games\?/,
      alarm: /left something out of the list of games|the absence of game/,
    }),
    ...each([empty, drop(0), drop(1), drop(-1)], {
      address: "/games/1",
      reads: /entries\?/,
      alarm: leftOutOf("the moves in Game 1"),
    }),
  ]);
});

scenario("no row can be left out of a list of several pages", FREE, async (stage) => {
  const [player, other] = [new Bot(stage.node), new Bot(stage.node)];
  for (let i = 0; i < 26; i++) {
    await player.play([[...evolves(i < 15 ? 1 : 0), spawnOf(1, i + 1)]]);
    const gift: Call[] = [{ call: "send_credits", amount: 1, to: player.account }];
    await other.play([[...evolves(1), ...evolves(1, 0), spawnOf(2, i + 1)], ...(i === 23 ? [gift] : [])]);
  }
  const address = `/accounts/${player.account}`;
  await catchAll(stage, [
    { address, reads: /tokens\?/, edit: drop(3), alarm: leftOutOf("an account’s tokens") },
    {
      address,
      buttons: [["Tokens", "Next"]],
      reads: /tokens\?/,
      edit: drop(-1),
      alarm: leftOutOf("an account’s tokens"),
    },
    { address, reads: /statement/, edit: withoutGift, alarm: leftOutOf("a statement") },
    { address, reads: /owner=/, edit: drop(0), alarm: leftOutOf("an account’s games") },
    {
      address: "/ledger",
      buttons: [["Entries", "Next"]],
      reads: /entries\?/,
      edit: drop(-1),
      alarm: leftOutOf("the list of entries"),
    },
  ]);
});

scenario("an answer to another question is caught", FREE, async (stage) => {
  const { node } = stage;
  const player = new Bot(node);
  await player.play([evolves(4), [spawnOf(7)], [{ ...spawnOf(15), rule: "B36/S23" } as Call], loneCell(2)]);
  const [first, second] = [
    await node.get<EntryRecord>("/v1/entries/1"),
    await node.get<EntryRecord>("/v1/entries/2"),
  ];
  const answer = (path: string) => async () => JSON.stringify(await node.get(path));
  const [account, byId] = [
    `/accounts/${player.account}`,
    { address: `/search#q=${first.id}`, reads: /transactions\// },
  ];
  await catchAll(stage, [
    { ...byId, edit: () => JSON.stringify(second), alarm: /asked for transaction/ },
    { ...byId, edit: () => JSON.stringify({ ...second, id: first.id }), alarm: /asked for transaction/ },
    { ...byId, edit: () => JSON.stringify({ ...first, index: 2 }), alarm: /entry 2 falsely/ },
    { ...byId, reads: /accounts\//, edit: answer(`/v1${account}`), alarm: /a balance of account/ },
    {
      address: `/search#q=${player.account}`,
      reads: /accounts\/\w+$/,
      edit: answer(`/v1/accounts/${first.id}`),
      alarm: /a balance of account/,
    },
    {
      address: `/search#q=${player.account.slice(0, 8)}`,
      reads: /accounts\?/,
      edit: () => JSON.stringify({ accounts: [first.id] }),
      alarm: /asked for accounts that start/,
    },
    {
      address: "/search#q=game+2",
      reads: /ledger$/,
      edit: (body) => body.replace('"games":3', '"games":2'),
      alarm: /the absence of game 2/,
    },
    {
      address: "/tokens/2",
      reads: /at=/,
      edit: answer("/v1/games/infinite/generations?at=3,4"),
      alarm: /asked for generations of Infinite/,
    },
    { address: "/fame", reads: /games\?/, edit: answer("/v1/games"), alarm: /asked for a list of games/ },
    {
      address: account,
      buttons: [["Tokens", "Unused"]],
      reads: /unused=/,
      edit: answer(`/v1${account}/tokens`),
      alarm: /asked for an account’s unused tokens/,
    },
    { address: "/entries/1", reads: /entries\/1$/, edit: answer("/v1/entries/2"), alarm: /entry 1 falsely/ },
    { address: "/games/1", reads: /games\/1$/, edit: () => NOT_FOUND, alarm: /the absence of game 1/ },
  ]);
});

scenario("a screen with a part that the node withholds is not verified", FREE, async (stage) => {
  const account = await stage.node.strangerPlays([...evolves(3), ...evolves(1, 0)]);
  const link = await Proxy.to(stage.node);
  const page = await stage.open("/help", { via: link });
  for (const [address, reads] of [
    ["/entries/1", /entries\/1$/],
    ["/ledger", /entries\?/],
    [`/accounts/${account}`, /tokens\?/],
    ["/tokens/2", /at=/],
    ["/games/0", /latest=/],
    ["/games/infinite/generations/2", /from=/],
    ["/fame", /from=/],
  ] as const) {
    link.lie = (path, body) => (reads.test(path) ? NOT_FOUND : body);
    await page.goto(address);
    // Two rounds of proofs have had their say by the time that a third is asked for.
    for (let round = 0; round < 3; round++) {
      const asked = page.waitForRequest("**/v1/proofs*");
      await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
      await asked;
    }
    assert.equal(await page.locator(".trust a").innerText(), "Not yet proved", address);
  }
});

scenario("what is too far apart to check is marked as the node's word", FREE, async ({ node, open }) => {
  const [player, other] = [new Bot(node), new Bot(node)];
  await player.play(Array<Call[]>(12).fill(evolves(1)));
  await other.play(Array<Call[]>(300).fill(evolves(1, 0)));
  await player.play([evolves(1)]);
  await other.play([evolves(64), evolves(64)]);
  await player.play([evolves(1)]);

  const page = await open("/help");
  const unproved = (card: string) =>
    page
      .getByRole("region", { name: card })
      .getByText("That nothing is left out is only the node’s word")
      .waitFor();
  await page.goto("/tokens/13");
  await badgeSays(page, "Partly verified");
  await page.getByRole("img", { name: "Only the node’s word" }).waitFor();
  await page.goto(`/accounts/${player.account}`);
  await badgeSays(page, "Partly verified");
  await unproved("Activity");
  await page.getByRole("region", { name: "Tokens" }).getByRole("button", { name: "Next" }).click();
  await unproved("Tokens");
  await page.goto(`/search#q=${"0".repeat(64)}`);
  await unproved("Found");
  await badgeSays(page, "Partly verified");
  await page.goto("/fame");
  await sees(page, "that nothing is left out are only the node’s word");
});

scenario("honest lists raise no alarm while they change, or on a replica that lags", FREE, async (stage) => {
  const { node } = stage;
  const [player, friend] = [new Bot(node), new Bot(node)];
  await player.play([evolves(5), ...Array<Call[]>(30).fill(evolves(1, 0))]);
  const upstream = await Proxy.to(node);
  const replica = new TestNode(["--follow", `http://127.0.0.1:${upstream.port}`]);
  try {
    await replica.start();
    const link = await Proxy.to(node);
    const pages = [
      await openAt(stage, link, { address: `/accounts/${player.account}` }),
      await openAt(stage, link, { address: "/tokens/6" }),
      await openAt(stage, link, { address: "/games" }),
      await openAt(stage, link, { address: "/ledger" }),
    ];
    const allSay = (words: string) => Promise.all(pages.map((page) => badgeSays(page, words)));
    await allSay("Verified");
    while ((await replica.get<{ size: number }>("/v1/ledger")).size < 32) await pages[0]?.waitForTimeout(100);

    // The replica hears nothing more, while a token goes back and forth and the newest picture changes.
    upstream.node = replica;
    const pass = (to: Bot): Call[] => [{ call: "send_token", token: 3, to: to.account }];
    await player.play([loneCell(2)]);
    for (let i = 0; i < 40; i++) {
      await player.play([[...pass(friend), spawnOf(1, i + 1)]]);
      await pages[0]?.waitForTimeout(130);
      await friend.play([pass(player)]);
      await pages[0]?.waitForTimeout(130);
    }
    await player.play([evolves(1)]);
    const [ledgerPage] = pages.slice(-1) as [Page];
    await sees(ledgerPage, "signed a log of 114 entries");
    await allSay("Verified");

    link.node = replica;
    await press(ledgerPage, "Next");
    await sees(ledgerPage, "It may be lagging");
    await allSay("Log is shorter");
    upstream.node = node;
    await allSay("Verified");
  } finally {
    await replica.remove();
  }
});
