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
    if (NO_MARK.test(sign))
      throw errorAt(
        line,
        `unexpected ${excerpt(sign)} in a row; a cell is . or O. If this line is a note, remove it`,
      );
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

/** Refuses a drawing in which two signs may stand for the same state. */
function refuseMixedSigns(rows: Line[], dead: string | undefined, isRagged: boolean): void {
  const [[mark], second] = [rows[0]?.text ?? "", rows[1]?.raw.search(/\S/)];
  const shifted = dead && isRagged && rows.slice(1).find(({ raw }) => raw.search(/\S/) !== second);
  if (shifted)
    throw errorAt(shifted, `blanks may be dead cells here, but so is ${excerpt(dead)}. Use only one`);
  const mixed =
    !dead && rows.find(({ text }) => Array.from(text).some((sign) => sign !== mark && sign.trim()));
  if (mixed)
    throw errorAt(mixed, "there are two marks, and either may be the dead one. Draw dead cells as dots");
}

export const readPlaintext: Reader = (lines, { layout, isComment, file }) => {
  const all = lines.slice(0, lines.findLastIndex(({ text }) => text !== "" && !isComment(text)) + 1);
  const [rows, gap] = [all.filter(({ text }) => text !== ""), all.find(({ text }) => text === "")];
  const comment = rows.find(({ text }) => isComment(text));
  const skip = (comment?.number ?? 0) + Number(/^#+$/.test(file[comment?.number ?? 0]?.text ?? ""));
  if (comment)
    throw doubt(comment, "a second pattern may follow this comment. If none does, remove it", skip);
  // A comment directly above the rows shows that the lines are not spaced.
  const step = file[lines[0].number - 2]?.text.startsWith("!") ? 1 : (rows[1]?.number ?? 0) - lines[0].number;
  const isSpaced = rows.length > 2 && step > 1 && all.every(({ text }, n) => text === "" || n % step === 0);
  if (gap && isSpaced && layout !== "grid")
    throw doubt(
      gap,
      "the rows are double-spaced. If the blank lines are rows, draw their dead cells",
      "grid",
    );

  const [sketch, legend, frame] = [new Sketch(), new Legend(layout), { width: 0, height: 0 }];
  // Blanks are dead cells only if no mark is.
  for (const line of rows) drawRow(new Sketch(), legend, line, { x: 0, y: 0 });
  const { live: mark = "O", dead } = legend.marks;
  const isRagged = new Set(rows.map(({ text }) => Array.from(text).length)).size > 1;
  refuseMixedSigns(rows, dead, isRagged);
  for (const line of all.filter((_, n) => !isSpaced || n % step === 0))
    frame.width = Math.max(frame.width, drawRow(sketch, legend, line, { x: 0, y: frame.height++ }, !dead));
  const [live, warnings] = [sketch.finish(), [] as string[]];
  // A drawing that writes every dead cell would write an empty row too.
  if (gap && !isSpaced && !isRagged)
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
    if (line.text === "" || reading.isComment(line.text)) continue;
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
