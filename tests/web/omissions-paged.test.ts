// A proxy leaves rows out of lists that have several pages, or whose rows lie far apart in the log.
import type { Call, StatementLine } from "@sdk/ledger/types";
import { Bot } from "./support/bot";
import { scenario } from "./support/browser";
import { catchAll, drop, editRows, leftOutOf, LYING } from "./support/lies";
import { evolves, spawnOf } from "./support/node";

/** Drops the gift of one credit, and makes the balances below it add up, on later pages too. */
const withoutGift = editRows<StatementLine>((lines) => {
  const at = lines.findIndex(({ transaction }) => transaction.calls[0]?.call === "send_credits");
  const raised = (line: StatementLine) => ({
    ...line,
    balance: { ...line.balance, credits: line.balance.credits + 1 },
  });
  return [...lines.slice(0, Math.max(at, 0)), ...lines.slice(at + 1).map(raised)];
});

scenario("no row can be left out of a list of several pages", LYING, async (stage) => {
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
    {
      address,
      buttons: [["Activity", "Next"]],
      reads: /statement\?cursor=\d+&limit=10&/,
      edit: drop(-1),
      alarm: leftOutOf("a statement"),
    },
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

scenario("nothing can be left out of a few rows that lie far apart", LYING, async (stage) => {
  const [player, other] = [new Bot(stage.node), new Bot(stage.node)];
  for (let i = 0; i < 14; i++) {
    await player.play([evolves(1)]);
    await other.play(Array<Call[]>(40).fill(evolves(1)));
  }
  await other.play([evolves(1, 0), [{ call: "send_credits", amount: 1, to: player.account }]]);
  const address = `/accounts/${player.account}`;
  await catchAll(stage, [
    { address, reads: /statement/, edit: withoutGift, alarm: leftOutOf("a statement") },
    { address, reads: /tokens\?limit=12/, edit: drop(3), alarm: leftOutOf("an account’s tokens") },
    { address, reads: /tokens\?/, edit: drop(3), alarm: leftOutOf("an account’s tokens") },
  ]);
});
