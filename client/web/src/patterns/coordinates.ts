// A table with one live cell on each line.

import { errorAt, excerpt } from "@sdk/patterns/lines";
import { Sketch, type Pattern } from "@sdk/patterns/pattern";
import { count } from "../text";
import { isBit, isFilled, isPlain } from "./field";
import { withRemedies, type Layout } from "./layout";
import { Legend } from "./marks";
import { at, columnOf, columnsWith, filled, stepOf, type Row, type Table } from "./table";

/**
 * How many of the first pairs may be a size or a count, and not cells. The first may be if all others fit within
 * it. Any of the first three may be if it is far from those below, and is their count or exceeds them.
 */
export function countSizeLines(rows: Row[]): number {
  const pairs = rows.map((row) => filled(row).map(({ value }) => value));
  for (const [n, [a = 0, b = 0]] of pairs.slice(0, Math.min(3, pairs.length - 1)).entries()) {
    const [rest, most] = [pairs.slice(n + 1), Math.max(a, b)];
    const within = (wide: number, high: number) => rest.every(([x = 0, y = 0]) => x <= wide && y <= high);
    if (n === 0 && Math.min(a, b) > 1 && (within(a, b) || within(b, a))) return 1;
    if (rest.some(([x = 0, y = 0]) => Math.abs(x - a) <= 2 && Math.abs(y - b) <= 2)) break;
    if (rest.length > 2 && (a === rest.length || b === rest.length || within(most, most))) return n + 1;
  }
  return 0;
}

/** A third column may give the cell's state. Any other may be an index or stay the same, as a generation does. */
export function readCoordinates(table: Table, [across = 0, down = 1]: number[], layout?: Layout): Pattern {
  const [{ rows, names }, sketch, legend] = [table, new Sketch(), new Legend(layout)];
  const others = columnsWith(rows).filter((n) => n !== across && n !== down);
  const state = others.find((n) => /^(alive|live|state|status|value|cell)$/.test(names[n] ?? "state"));
  const fixed = others.filter((n) => n !== state && stepOf(columnOf(rows, n)) !== 1);
  for (const row of rows) {
    const [{ line }, x, y, cell] = [row, at(row, across), at(row, down), at(row, state)];
    if (!isPlain(x) || !isPlain(y) || fixed.some((n) => n >= names.length && isFilled(at(row, n))))
      throw errorAt(line, `expected x and y, two whole numbers, not ${excerpt(line.text)}`);
    const varying = names[fixed.find((n) => at(row, n).text !== at(rows[0], n).text) ?? -1];
    if (varying !== undefined)
      throw errorAt(line, `${excerpt(varying)} varies, so there may be several boards`);
    if (state !== undefined && cell.kind !== "mark" && !isBit(cell))
      throw errorAt(line, `${excerpt(cell.text)} does not say whether the cell is alive`);
    if (state === undefined || legend.isAlive(line, cell.text, cell.value === 1))
      sketch.add(line, x.value, y.value);
  }
  const [live, warnings, sizes] = [sketch.finish(), table.checkGap(), names[0] ? 0 : countSizeLines(rows)];
  const { last } = table.row(sizes - 1);
  if (sizes) warnings.push(withRemedies(`line ${last} was taken for a cell, but may be a size`, last));
  const cells = count(live?.cells.population() ?? 0, "cell");
  const readAs = table.describe(`the ${across < down ? "x and y" : "row and column"} of ${cells}`);
  return { live, origin: { x: 0, y: 0 }, readAs, warnings };
}
