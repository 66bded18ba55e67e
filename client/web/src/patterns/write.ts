import { rowsOf } from "@sdk/ledger/rows";
import type { Board } from "@sdk/life/board";
import { ruleText, type Rule } from "@sdk/life/rule";

/** Every cell, one line a row. */
function tabulate(board: Board, dead: string, alive: string, separator = ""): string {
  const row = (y: number) =>
    Array.from({ length: board.width }, (_, x) => (board.alive(x, y) ? alive : dead));
  return Array.from({ length: board.height }, (_, y) => `${row(y).join(separator)}\n`).join("");
}

export const writePlaintext = (board: Board, rule: Rule) =>
  `!Rule: ${ruleText(rule)}:T${board.width},${board.height}\n${tabulate(board, ".", "O")}`;

export const writeGrid = (board: Board, separator = " ") =>
  // One row or column of whole numbers would read back as row integers.
  board.width === 1 || board.height === 1
    ? tabulate(board, "0.0", "1.0", separator)
    : tabulate(board, "0", "1", separator);

export function writeRows(board: Board): string {
  if (board.width !== board.height)
    throw new Error("Row integers read back as a square board. Save this one as RLE.");
  return `${rowsOf(board).join(" ")}\n`;
}
