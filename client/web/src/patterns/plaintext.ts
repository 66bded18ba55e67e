import type { Board } from "../life/board";
import { ruleText, type Rule } from "../life/rule";
import { errorAt, isComment, type Line } from "./lines";
import { Sketch, type Pattern } from "./pattern";

export function readPlaintext(lines: Line[]): Pattern {
  const rows = lines.filter((line) => !isComment(line));
  // A drawing with no dots at all has its gaps in blanks.
  const dotted = rows.some(({ text }) => text.includes("."));
  const sketch = new Sketch();
  const frame = { width: 0, height: 0 };

  rows.forEach((line, y) => {
    const marks = Array.from(dotted ? line.text.replace(/\s/g, "") : line.raw);
    marks.forEach((mark, x) => {
      if ("Oo*".includes(mark)) sketch.add(line, x, y);
      else if (!/[.\s]/.test(mark))
        throw errorAt(line, `'${mark}' is not a cell: write . for dead and O for alive.`);
    });
    frame.width = Math.max(frame.width, marks.length);
    if (marks.length > 0) frame.height = y + 1;
  });
  return { live: sketch.finish(), frame: dotted ? frame : undefined };
}

/** Every cell, one line a row. */
export function tabulate(board: Board, dead: string, alive: string, separator = ""): string {
  const row = (y: number) =>
    Array.from({ length: board.width }, (_, x) => (board.alive(x, y) ? alive : dead));
  return Array.from({ length: board.height }, (_, y) => `${row(y).join(separator)}\n`).join("");
}

export const writePlaintext = (board: Board, rule: Rule) =>
  `!Rule: ${ruleText(rule)}:T${board.width},${board.height}\n${tabulate(board, ".", "O")}`;
