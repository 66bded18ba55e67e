import assert from "node:assert/strict";
import { boardOf } from "@sdk/ledger/rows";
import type { LedgerInfo } from "@sdk/ledger/types";
import { LIFE } from "@sdk/life/rule";
import { encodeDraft } from "../../client/web/src/lab/link";
import { Bot } from "./support/bot";
import { accountOf, badgeSays, follow, holds, press, save, scenario, search, sees } from "./support/browser";
import { evolves } from "./support/node";
import { isInView } from "./support/screens";

scenario(
  "one box finds an account, a name, a game, a token, an entry or an id",
  { requestsFail: true },
  async ({ node, open }) => {
    const page = await open("/");
    await press(page, "Evolve");
    await holds(page, "1 token");
    await node.strangerPlays(evolves(1, 0));
    await search(page, "zoë");
    await sees(page, "no account or word of a name starts with it");
    await page.locator(".wallet-link").click();
    await page.locator("input[name=name]").fill("Zoë <b> O’Dead 2nd Ёж");
    await press(page, "Save name");
    await sees(page, "Name saved");
    const [account, { id }] = [await accountOf(page), await node.get<{ id: string }>("/v1/entries/1")];

    for (const [query, path] of [
      ["zoë", `/accounts/${account}`],
      ["o'dead", `/accounts/${account}`],
      ["2ND", `/accounts/${account}`],
      ["ёж", `/accounts/${account}`],
      [`0X${account} `, `/accounts/${account}`],
      [account.slice(0, 6), `/accounts/${account}`],
      ["Game 0", "/games/0"],
      ["token #2", "/tokens/2"],
      ["#0", "/entries/0"],
      [id, "/entries/1"],
    ] as const) {
      await search(page, query);
      await page.waitForURL(`**${path}`);
    }
    const { key } = await node.get<LedgerInfo>("/v1/ledger");
    const { ok, index } = await node.cli("verify", await save(page, "Save the proof"), "--key", key);
    assert.deepEqual([ok, index], [true, 1]);

    // A name changes without the log, so an earlier search says nothing about this one.
    await page.locator(".wallet-link").click();
    await page.locator("input[name=name]").fill("Ann");
    await press(page, "Save name");
    await page.getByRole("heading", { level: 1 }).getByText("Ann").waitFor();
    await search(page, "zoë");
    await sees(page, "no account or word of a name starts with it");

    const sent: string[] = [];
    page.on("request", (request) => sent.push(decodeURIComponent(request.url())));
    for (const pattern of [
      "x = 3, y = 3 b2o$2o$bo!",
      "b2o$2o$bo!",
      "!Name: R .OO OO. .O.",
      "xq4_153",
      "31337 6 2",
      '{"rows":[31337,6,2]}',
      "01101100 ".repeat(8),
    ]) {
      await search(page, pattern);
      await sees(page, "That looks like a pattern, so it was not sent");
    }
    await search(page, "A note on my best start, which is longer than any name can ever be");
    await sees(page, "That is too long to be a name");
    // A search is cut at 200 characters, and this link is longer.
    const board = boardOf(Array<number>(32).fill(31337));
    await search(page, `https://another.example/lab#${encodeDraft({ board, rule: LIFE })}`);
    await sees(page, `Generation 0 · ${board.population()} alive`);
    assert.doesNotMatch(sent.join("\n"), /names\/search|accounts\?|3133762|01101100/);

    await search(page, "2");
    await sees(page, "Entry 2");
    await follow(page, "Token 2");
    await sees(page, "Unused");
    for (const [query, words] of [
      ["1,000", "Nothing has the number “1,000”"],
      [id.slice(1), "has 64 hex digits, and this has 63"],
      ["0".repeat(64), "no transaction or account with that id"],
    ] as const) {
      await search(page, query);
      await sees(page, words);
    }
    for (const [path, words] of [
      ["/labb", "There is no page at this address"],
      ["/games/7", "There is no game 7 yet"],
      ["/tokens/1", "There is no token 1"],
      ["/entries/3", "There is no entry 3 yet"],
    ] as const) {
      await page.goto(path);
      await sees(page, words);
    }
    await node.strangerPlays(evolves(1));
    await sees(page, "evolved Infinite to 3");
  },
);

scenario("any of 5,000 tokens can be reached, and a list keeps its place", {}, async ({ node, open }) => {
  const [rich, giver] = [new Bot(node), new Bot(node)];
  await rich.play([
    ...Array<null>(100)
      .fill(null)
      .map(() => evolves(50)),
    [{ call: "give_life", token: 4001, row: 0, col: 0 }],
  ]);
  await giver.play([[...evolves(3, 0), { call: "send_credits", amount: 3, to: rich.account }]]);
  const page = await open(`/accounts/${rich.account}`, { device: { viewport: { width: 360, height: 640 } } });
  await sees(page, /\+3 credits · now 4,999 tokens, 3 credits/);
  await sees(page, "−1 token · now 4,999 tokens, 0 credits");
  await sees(page, /^Tokens4,999$/);

  const [tokens, activity] = [
    page.getByRole("region", { name: "Tokens" }),
    page.getByRole("region", { name: "Activity" }),
  ];
  await page.getByLabel("Start at token").fill("4,001");
  await press(page, "Go");
  await sees(page, "Used in generation 5,001");
  await press(page, "Unused");
  await sees(page, "Token 4013");
  assert.equal(await page.getByText("Token 4001").count(), 0);
  await tokens.getByRole("button", { name: "Next" }).click();
  for (const balance of ["now 4,600 tokens", "now 4,100 tokens"]) {
    await activity.getByRole("button", { name: "Next" }).click();
    await sees(page, balance);
    assert.ok(await isInView(activity.getByRole("listitem").first()), "a new page is shown from its top");
  }
  await badgeSays(page, "Verified");

  const link = page.getByRole("link", { name: "to 4,101" });
  await link.scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  assert.ok(top > 640);
  await link.click();
  await sees(page, "History");
  await page.route(/\/tokens\?/, async (route) => {
    await sees(page, "now 4,100 tokens");
    await route.continue();
  });
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    await sees(page, "Token 4014");
    await sees(page, "now 4,100 tokens");
    await page.waitForFunction((y) => Math.abs(scrollY - y) < 2, top);
  }
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
