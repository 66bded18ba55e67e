// A proxy leaves out rows and revived cells. All that it still shows is true, and it is caught all the same.
import { boardHash, boardOf } from "@sdk/ledger/rows";
import type { Generation } from "@sdk/ledger/types";
import { Bot } from "./support/bot";
import { scenario } from "./support/browser";
import { catchAll, drop, editRows, leftOutOf, LYING, loneCell, type Edit, type Lie } from "./support/lies";
import { evolves, spawnOf } from "./support/node";

const empty = editRows(() => [], true);
const cutAfter = (kept: number) => editRows((rows) => rows.slice(0, kept), true);

const withoutLoneCells = editRows<Generation>((all) =>
  all.map((served) => {
    const rows = [0, ...served.rows.slice(1)];
    return { ...served, revived: [], rows, board_hash: boardHash(boardOf(rows)) };
  }),
);

scenario("a revived cell that dies without a trace cannot be left out", LYING, async (stage) => {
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

scenario("no row can be left out of a list that fits on a page", LYING, async (stage) => {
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
