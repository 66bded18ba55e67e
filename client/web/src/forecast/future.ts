// What becomes of a board of Infinite if nobody gives life again.
import type { Board } from "@sdk/life/board";
import { findFate, type Fate } from "@sdk/life/fate";
import { LIFE } from "@sdk/life/rule";
import { step } from "@sdk/life/step";

/** How many generations a preview shows. */
export const HORIZON = 100;

/** Cells are worth their tokens if the board then settles at least this much later. */
export const WORTHWHILE_GENERATIONS = 50;

export interface Future {
  /** From now to the horizon. */
  boards: Board[];
  fate: Fate;
}

/** How far to look for a repeat. That takes at most a few seconds, on a board of any size. */
export const limitFor = ({ words }: Board) => Math.min(50_000, Math.floor(8_000_000 / words.length));

export const fateOf = (board: Board) => findFate(board, LIFE, limitFor(board));

/** For a board that has not settled within the limit, it is the limit. */
export const lifespanOf = (fate: Fate) => (fate.settled ? fate.lifespan : fate.generations);

export function futureOf(start: Board): Future {
  const boards = [start];
  for (let board = start; boards.length <= HORIZON;) boards.push((board = step(board, LIFE)));
  return { boards, fate: fateOf(start) };
}
