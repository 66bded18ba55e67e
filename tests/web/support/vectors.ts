import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Board } from "@sdk/life/board";
import { fill } from "@sdk/life/edit";

export const vectorFile = (path: string) => readFileSync(join(VECTORS_FOLDER, path));

/** The cases that the C++ lab passes too. */
export function labCases<Case>(name: string): Case[] {
  const { cases } = JSON.parse(vectorFile(`lab/${name}.json`).toString()) as { cases: Case[] };
  assert.ok(cases.length > 0);
  return cases;
}

/** A board from rows of `.` and `O`. */
export function drawn(...rows: string[]): Board {
  const board = new Board(rows[0]?.length ?? 0, rows.length);
  return fill(board, board.rect, (x, y) => rows[y]?.[x] === "O");
}

export const drawingOf = (board: Board) =>
  Array.from({ length: board.height }, (_, y) =>
    Array.from({ length: board.width }, (_, x) => (board.alive(x, y) ? "O" : ".")).join(""),
  );

export const saying =
  (...parts: string[]) =>
  (error: Error) => {
    for (const part of parts) assert.ok(error.message.includes(part), `“${error.message}” lacks “${part}”`);
    return true;
  };
