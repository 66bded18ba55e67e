// The cells that the player means to revive. The choice outlives the board that it was made on, and the page.

import { signal } from "@preact/signals";
import { api } from "../ledger/api";
import { boardHash } from "../ledger/rows";
import { MAX_CALLS } from "../ledger/transaction";
import type { Call, Problem } from "../ledger/types";
import { contains, sameCell, type Board, type Cell } from "../life/board";
import { play } from "../state/moves";
import { storage } from "../state/storage";
import { notify } from "../state/toasts";
import { me } from "../state/wallet";
import { count, number } from "../text";
import type { Frame } from "./frame";

/** One call of the transaction is its `expect`. */
const MAX_CELLS = MAX_CALLS - 1;

export const choice = signal(JSON.parse(storage.get("choice") ?? "[]") as Cell[]);
choice.subscribe((cells) => storage.set("choice", JSON.stringify(cells)));
export const confirming = signal(false);
/** Whether to give life whatever the board has become. */
export const anyBoard = signal(false);

export const revivable = (board: Board, chosen = choice.value) =>
  chosen.filter((cell) => contains(board.rect, cell) && !board.alive(cell.x, cell.y));

export function toggleChoice(board: Board, cell: Cell): void {
  const others = choice.value.filter((other) => !sameCell(other, cell));
  if (others.length < choice.value.length) choice.value = others;
  else if (board.alive(cell.x, cell.y)) notify("That cell is alive. Choose a dead one.");
  else if (others.length >= MAX_CELLS) notify(`One move gives life to at most ${MAX_CELLS} cells.`, "error");
  else choice.value = [...others, cell];
}

function withoutLiveCell(calls: Call[], { code, call }: Problem): Call[] | undefined {
  const rest = calls.filter((_, position) => position !== call);
  return code === "cell_alive" && rest.length > 0 && rest.length < calls.length ? rest : undefined;
}

function outcome(chosen: number, given: number, seen: number, landed: number): string {
  const when = landed > seen ? `${number(landed - seen)} after the one you saw` : "the one you saw";
  const skipped = chosen - given;
  const rest = skipped > 0 ? ` Left out, being alive by then: ${count(skipped, "cell")}, at no cost.` : "";
  return `You gave life to ${count(given, "cell")} in generation ${number(landed)}, ${when}.${rest}`;
}

/** Lands on the board that was previewed or not at all, unless the player chose any board. */
export async function confirmChoice({ board, generation }: Frame): Promise<void> {
  const [chosen, cells, guarded] = [choice.value, revivable(board), !anyBoard.value];
  confirming.value = true;
  try {
    const tokens = me.value
      ? (await api.tokens(me.value, { unused: true, limit: cells.length }).load()).items
      : [];
    const lives = cells.map(({ x, y }, i): Call => {
      const token = tokens[i]?.token;
      if (token === undefined) throw new Error(`You have only ${count(tokens.length, "unused token")}.`);
      return { call: "give_life", token, row: y, col: x };
    });
    const expect: Call = { call: "expect", game: "infinite", generation, board_hash: boardHash(board) };
    const record = await (guarded ? play([expect, ...lives]) : play(lives, withoutLiveCell));
    if (!record) return;
    choice.value = choice.value.filter((cell) => !chosen.includes(cell));
    const { events } = record;
    if (!guarded)
      notify(outcome(chosen.length, events.length, generation, events[0]?.generation ?? generation));
  } finally {
    confirming.value = false;
  }
}
