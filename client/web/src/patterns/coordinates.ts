// A table with one live cell on each line.

import { errorAt, excerpt } from "@sdk/patterns/lines";
import { Sketch, type Pattern } from "@sdk/patterns/pattern";
import { count } from "../text";
import { isBit, isFilled, isPlain } from "./field";
import { withRemedies, type Layout } from "./layout";
import { Legend } from "./marks";
import { at, columnOf, columnsWith, filled, stepOf, valuesOf, type Row, type Table } from "./table";

/**
 * How many of the first pairs may be a size or a count, and not cells. The first may be if all others fit within
 * it. If it is like a cell, they must fit when counted from 0. Any of the first three may be if it is far from
 * those below, and is their count, exceeds them, or is pandas' header `0 1`.
 */
export function countSizeLines(rows: Row[]): number {
  const pairs = rows.map((row) => filled(row).map(({ value }) => value));
  const descends = (axis: number) =>
    pairs.every((pair, n) => (pair[axis] ?? 0) <= (pairs[n - 1]?.[axis] ?? Infinity));
  for (const [n, [a = 0, b = 0]] of pairs.slice(0, Math.min(3, pairs.length - 1)).entries()) {
    const [rest, most] = [pairs.slice(n + 1), Math.max(a, b)];
    const within = (wide: number, high: number) => rest.every(([x = 0, y = 0]) => x <= wide && y <= high);
    const isNear = rest.some(([x = 0, y = 0]) => Math.abs(x - a) <= 2 && Math.abs(y - b) <= 2);
    const isLikeCell = Math.min(a, b) < 2 || (isNear && (descends(0) || descends(1)));
    const [lastX, lastY] = isLikeCell ? [a - 1, b - 1] : [a, b];
    if (n === 0 && Math.min(a, b) > 0 && (within(lastX, lastY) || within(lastY, lastX))) return 1;
    if (isNear) break;
    if (rest.length > 2 && ([a, b].includes(rest.length) || within(most, most) || (a === 0 && b === 1)))
      return n + 1;
  }
  return 0;
}

/** A third column may give the cell's state. Any other may be an index or stay the same, as a generation does. */
export function readCoordinates(table: Table, [across = 0, down = 1]: number[], layout?: Layout): Pattern {
  const [{ rows, names }, sketch, legend] = [table, new Sketch(), new Legend(layout)];
  const others = columnsWith(rows).filter((n) => n !== across && n !== down);
  const state = others.find((n) => /live|^(state|status|value|cell)$/.test(names[n] ?? "state"));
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
  const [live, warnings, sizes] = [
    sketch.finish(),
    table.checkGap(),
    others[0] === undefined ? countSizeLines(rows) : 0,
  ];
  const cause = `line ${table.row(sizes - 1).last} was taken for a cell, but may be a size`;
  if (sizes) warnings.push(withRemedies(cause, ...table.skipTo(sizes - 1)));
  const negatives = valuesOf(rows).filter(({ value }) => value < 0);
  if (negatives.length === 2 && filled(table.row(-1)).every(({ value }) => value === -1))
    warnings.push("the last pair, -1 -1, was taken for a cell, but may mark the end");
  const cells = count(live?.cells.population() ?? 0, "cell");
  const readAs = table.describe(`the ${across < down ? "x and y" : "row and column"} of ${cells}`);
  return { live, origin: { x: 0, y: 0 }, readAs, warnings };
}
