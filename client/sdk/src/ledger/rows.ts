import { sha256 } from "@noble/hashes/sha2";
import { hex } from "@scure/base";
import { Board } from "../life/board.js";
import type { GameId, Rows } from "./types.js";
import { Violation } from "./violation.js";

/** Column 0 is a row's most significant bit. */
export function rowsOf(board: Board): bigint[] {
  const rows = Array<bigint>(board.height).fill(0n);
  for (const { x, y } of board.cells()) rows[y] = (rows[y] ?? 0n) | (1n << BigInt(board.width - 1 - x));
  return rows;
}

export const jsonRowsOf = (board: Board): Rows =>
  rowsOf(board).map((row) => (board.width <= 53 ? Number(row) : String(row)));

export function boardOf(rows: readonly (number | string | bigint)[]): Board {
  const [values, dim] = [rows.map(BigInt), rows.length];
  if (values.some((row) => row >> BigInt(dim) !== 0n))
    throw new Violation("The node sent a board that is not square.");
  const board = new Board(dim, dim);
  values.forEach((row, y) => {
    const bits = row.toString(2).padStart(dim, "0");
    for (let x = bits.indexOf("1"); x >= 0; x = bits.indexOf("1", x + 1)) board.set(x, y);
  });
  return board;
}

export function boardHash(board: Board): string {
  const rowBytes = Math.ceil(board.width / 8);
  const padding = rowBytes * 8 - board.width;
  const bytes = new Uint8Array(rowBytes * board.height);
  for (const { x, y } of board.cells()) {
    const at = y * rowBytes + ((x + padding) >> 3);
    bytes[at] = (bytes[at] ?? 0) | (0x80 >> ((x + padding) % 8));
  }
  return hex.encode(sha256(bytes));
}

export const firstGeneration = (game: GameId) => (game === "infinite" ? 1 : 0);

/** The starting board of the two games that the genesis creates. */
export function acorn(dim: number): Board {
  const rows = Array<number>(dim).fill(0);
  rows.splice(Math.floor((3 * dim) / 8), 3, 32, 8, 103);
  return boardOf(rows);
}
