// One generation as it is shown, and the check that it follows from the one before.

import { boardHash, boardOf } from "../ledger/rows";
import type { GameId, Generation, Revival } from "../ledger/types";
import type { Board, Cell } from "../life/board";
import type { Rule } from "../life/rule";
import { step } from "../life/step";
import { raiseAlarm, stepsChecked } from "../state/verifier";
import { number } from "../text";

export interface Frame {
  generation: number;
  board: Board;
  /** The board before, where it is known. */
  previous?: Board;
  revived: Revival[];
  evolvedBy: string | null;
  entry: number;
}

export const gameName = (game: GameId) => (game === "infinite" ? "Infinite" : `Game ${game}`);

export const cellOf = ({ row, col }: { row: number; col: number }): Cell => ({ x: col, y: row });

export function frameOf(game: GameId, served: Generation, dim: number): Frame {
  const { generation, revived, entry } = served;
  const board = boardOf(served.rows, dim);
  if (boardHash(board) !== served.board_hash) {
    const message = `Generation ${number(generation)} of ${gameName(game)} does not match its own hash.`;
    raiseAlarm(message, JSON.stringify(served));
  }
  return { generation, board, revived, entry, evolvedBy: served.evolved_by };
}

export function reportBrokenRule(game: GameId, generation: number, exhibit: unknown): void {
  const message = `Generation ${number(generation)} of ${gameName(game)} does not follow the rule.`;
  raiseAlarm(message, JSON.stringify(exhibit));
}

/** A generation is one step from the last, plus its revived cells, each of which was dead. */
export function checkStep(game: GameId, rule: Rule, previous: Board, frame: Frame): void {
  const evolved = step(previous, rule);
  const expected = evolved.with(frame.revived.map(cellOf));
  if (expected.equals(frame.board) && expected.population() === evolved.population() + frame.revived.length) {
    stepsChecked.value++;
  } else {
    reportBrokenRule(game, frame.generation, { before: boardHash(previous), after: boardHash(frame.board) });
  }
}
