// The formats that draw or list their cells one by one: plaintext, and Life 1.05 and 1.06.

import type { Board, Cell } from "@sdk/life/board";
import { LIFE, ruleText, type Rule } from "@sdk/life/rule";
import { errorAt, excerpt, hasContent, isComment, type Line } from "@sdk/patterns/lines";
import { Sketch } from "@sdk/patterns/pattern";
import { ruleAt } from "@sdk/patterns/rle";
import type { Reader } from "./layout";
import { Legend, MARKS } from "./marks";

/** Draws a row of marks, and returns its width. Blanks are either dead cells or mere spacing. */
function drawRow(sketch: Sketch, legend: Legend, line: Line, { x, y }: Cell, blanksAreDead = false): number {
  const signs = Array.from(blanksAreDead ? line.raw : line.text.replace(/\s/g, ""));
  signs.forEach((sign, at) => {
    const mark = MARKS.get(sign);
    if (!mark && sign.trim())
      throw errorAt(line, `unexpected ${excerpt(sign)} in the row ${excerpt(line.text)}; a cell is . or O`);
    if (mark && legend.isAlive(line, mark)) sketch.add(line, x + at, y);
  });
  return signs.length;
}

/**
 * Whether cells seem to be two characters wide: every other column is blank, or, with block characters,
 * repeats the one before.
 */
const isStretched = (cells: Board, isOfBlocks: boolean) =>
  cells.population() >= 3 &&
  cells.width > 2 &&
  [...cells.cells()].every(({ x, y }) =>
    isOfBlocks ? (x ^ 1) < cells.width && cells.alive(x ^ 1, y) : x % 2 === 0,
  );

export const readPlaintext: Reader = (lines, { layout, hashIsAlive }) => {
  const rows = lines.filter(({ text }) => !isComment(text, hashIsAlive));
  const [sketch, legend] = [new Sketch(), new Legend(layout)];
  const isDead = (line: Line, sign: string) => {
    const mark = MARKS.get(sign);
    return mark && !legend.isAlive(line, mark);
  };
  const drawsDead = rows.some((line) => Array.from(line.text).some((sign) => isDead(line, sign)));
  const frame = { width: 0, height: 0 };
  rows.forEach((line, y) => {
    if (line.text === "") return;
    frame.width = Math.max(frame.width, drawRow(sketch, legend, line, { x: 0, y }, !drawsDead));
    frame.height = y + 1;
  });
  const mark = legend.liveMark ?? "O";
  const readAs = mark === "O" ? "plaintext" : `plaintext with ${mark} for alive`;
  const live = sketch.finish();
  const isDoubtful = (!drawsDead || mark === "█") && live && isStretched(live.cells, mark === "█");
  const warnings = isDoubtful
    ? ["each character was taken for a cell, though it may be drawn with two to a cell"]
    : [];
  return { live, frame: drawsDead ? frame : undefined, readAs, warnings };
};

function readPoint(line: Line, text: string): Cell {
  const [, x, y] = /^[,;\s]*([+-]?\d{1,18})[,;\s]+([+-]?\d{1,18})[,;\s]*$/.exec(text) ?? [];
  if (y === undefined) throw errorAt(line, `expected x and y, two whole numbers, not ${excerpt(line.text)}`);
  return { x: Number(x), y: Number(y) };
}

/** Life 1.05 and 1.06, and macrocell, name their rule on any `#R` line. */
export function ruleOnLines(lines: Line[]) {
  const line = lines.filter(({ text }) => text === "#N" || text.startsWith("#R")).at(-1);
  return line && (line.text === "#N" ? { rule: LIFE } : ruleAt(line, line.text.slice(2)));
}

export const readLife105: Reader = (lines, { layout }) => {
  const [sketch, legend] = [new Sketch(), new Legend(layout)];
  let at = { x: 0, y: 0 };
  for (const line of lines) {
    if (line.text.startsWith("#P")) at = readPoint(line, line.text.slice(2) || "0 0");
    if (!hasContent(line)) continue;
    drawRow(sketch, legend, line, at);
    at.y++;
  }
  return { ...ruleOnLines(lines), live: sketch.finish(), readAs: "Life 1.05" };
};

export const readLife106: Reader = (lines) => {
  const sketch = new Sketch();
  for (const line of lines.filter(hasContent)) {
    const { x, y } = readPoint(line, line.text);
    sketch.add(line, x, y);
  }
  return { ...ruleOnLines(lines), live: sketch.finish(), origin: { x: 0, y: 0 }, readAs: "Life 1.06" };
};

/** Every cell, one line a row. */
export function tabulate(board: Board, dead: string, alive: string, separator = ""): string {
  const row = (y: number) =>
    Array.from({ length: board.width }, (_, x) => (board.alive(x, y) ? alive : dead));
  return Array.from({ length: board.height }, (_, y) => `${row(y).join(separator)}\n`).join("");
}

export const writePlaintext = (board: Board, rule: Rule) =>
  `!Rule: ${ruleText(rule)}:T${board.width},${board.height}\n${tabulate(board, ".", "O")}`;
