// The formats that draw or list their cells one by one: plaintext, and Life 1.05 and 1.06.

import type { Board, Cell } from "@sdk/life/board";
import { LIFE } from "@sdk/life/rule";
import { errorAt, excerpt, hasContent, type Line } from "@sdk/patterns/lines";
import { Sketch } from "@sdk/patterns/pattern";
import { doubt, type Reader, type Reading } from "./layout";
import { DEAD_MARK, Legend, NO_MARK } from "./marks";

/** Draws a row of marks, and returns its width. Blanks are either dead cells or mere spacing. */
function drawRow(sketch: Sketch, legend: Legend, line: Line, { x, y }: Cell, blanksAreDead = false): number {
  const signs = Array.from(blanksAreDead ? line.raw : line.text.replace(/\s/g, ""));
  signs.forEach((sign, at) => {
    if (sign === " " || sign === "\t") return;
    if (NO_MARK.test(sign)) throw errorAt(line, `unexpected ${excerpt(sign)} in a row; a cell is . or O`);
    if (legend.isAlive(line, sign, !DEAD_MARK.test(sign))) sketch.add(line, x + at, y);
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

export const readPlaintext: Reader = (lines, { layout, isComment }) => {
  const all = lines.slice(0, lines.findLastIndex(({ text }) => text !== "" && !isComment(text)) + 1);
  const [rows, gap] = [all.filter(({ text }) => text !== ""), all.find(({ text }) => text === "")];
  const comment = rows.find(({ text }) => isComment(text));
  if (comment) throw doubt(comment, "a second pattern may follow this comment", comment.number);
  const isSpaced = rows.length > 2 && all.every(({ text }, n) => text === "" || n % 2 === 0);
  if (gap && isSpaced && layout !== "grid")
    throw doubt(gap, "the rows are double-spaced. If every other row is empty, draw its dead cells", "grid");

  const [sketch, legend, frame] = [new Sketch(), new Legend(layout), { width: 0, height: 0 }];
  // Blanks are dead cells only if no mark is.
  for (const line of rows) drawRow(new Sketch(), legend, line, { x: 0, y: 0 });
  const { live: mark = "O", dead } = legend.marks;
  for (const line of all.filter((_, n) => !isSpaced || n % 2 === 0))
    frame.width = Math.max(frame.width, drawRow(sketch, legend, line, { x: 0, y: frame.height++ }, !dead));
  const [live, warnings] = [sketch.finish(), [] as string[]];
  // A drawing that writes every dead cell would write an empty row too.
  if (gap && !isSpaced && rows.every(({ text }) => text.length === lines[0].text.length))
    warnings.push(`line ${gap.number} is blank, and was taken for an empty row, not the end of the pattern`);
  if ((!dead || mark === "█") && live && isStretched(live.cells, mark === "█"))
    warnings.push("each character was taken for a cell, though it may be drawn with two to a cell");
  const readAs = mark === "O" ? "plaintext" : `plaintext with ${mark} for alive`;
  return { live, frame: dead ? frame : undefined, readAs, warnings };
};

function readPoint(line: Line, text: string): Cell {
  const [, x, y] = /^[,;\s]*([+-]?\d{1,15})[,;\s]+([+-]?\d{1,15})[,;\s]*$/.exec(text) ?? [];
  if (y === undefined) throw errorAt(line, `expected x and y, two whole numbers, not ${excerpt(line.text)}`);
  return { x: Number(x), y: Number(y) };
}

/** Life 1.05 and 1.06, and macrocell, name their rule on any `#R` line. */
export function ruleOnLines(lines: Line[], { readRule }: Reading) {
  const line = lines.filter(({ text }) => text === "#N" || text.startsWith("#R")).at(-1);
  return line && (line.text === "#N" ? { rule: LIFE } : readRule(line, line.text.slice(2)));
}

export const readLife105: Reader = (lines, reading) => {
  const [sketch, legend] = [new Sketch(), new Legend(reading.layout)];
  let at = { x: 0, y: 0 };
  for (const line of lines) {
    if (line.text.startsWith("#P")) at = readPoint(line, line.text.slice(2) || "0 0");
    if (!hasContent(line)) continue;
    drawRow(sketch, legend, line, at);
    at.y++;
  }
  return { ...ruleOnLines(lines, reading), live: sketch.finish(), readAs: "Life 1.05" };
};

export const readLife106: Reader = (lines, reading) => {
  const sketch = new Sketch();
  for (const line of lines.filter(hasContent)) {
    const { x, y } = readPoint(line, line.text);
    sketch.add(line, x, y);
  }
  const origin = { x: 0, y: 0 };
  return { ...ruleOnLines(lines, reading), live: sketch.finish(), origin, readAs: "Life 1.06" };
};
