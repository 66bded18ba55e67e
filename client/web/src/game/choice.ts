// The cells that the player means to revive. The choice outlives the board that it was made on.

import { signal } from "@preact/signals";
import { api } from "../ledger/api";
import { boardHash } from "../ledger/rows";
import { MAX_CALLS } from "../ledger/transaction";
import type { Call } from "../ledger/types";
import { sameCell, type Board, type Cell } from "../life/board";
import { play } from "../state/moves";
import { notify } from "../state/toasts";
import { me } from "../state/wallet";
import { count } from "../text";
import type { Frame } from "./frame";

/** One call of the transaction is its `expect`. */
const MAX_CELLS = MAX_CALLS - 1;

export const choice = signal<Cell[]>([]);
export const confirming = signal(false);

export const revivable = (board: Board) => choice.value.filter(({ x, y }) => !board.alive(x, y));

export function toggleChoice(board: Board, cell: Cell): void {
  const others = choice.value.filter((other) => !sameCell(other, cell));
  if (others.length < choice.value.length) choice.value = others;
  else if (board.alive(cell.x, cell.y)) notify("That cell is alive. Choose a dead one.");
  else if (others.length >= MAX_CELLS) notify(`One move gives life to at most ${MAX_CELLS} cells.`, "error");
  else choice.value = [...others, cell];
}

/** Lands on the board that was previewed, or not at all. */
export async function confirmChoice({ board, generation }: Frame): Promise<void> {
  const [chosen, cells] = [choice.value, revivable(board)];
  confirming.value = true;
  try {
    const tokens = me.value ? (await api.tokens(me.value, { unused: true, limit: cells.length })).items : [];
    const lives = cells.map(({ x, y }, i): Call => {
      const token = tokens[i]?.token;
      if (token === undefined) throw new Error(`You have only ${count(tokens.length, "unused token")}.`);
      return { call: "give_life", token, row: y, col: x };
    });
    const expect: Call = { call: "expect", game: "infinite", generation, board_hash: boardHash(board) };
    if (await play([expect, ...lives])) choice.value = choice.value.filter((cell) => !chosen.includes(cell));
  } finally {
    confirming.value = false;
  }
}
