// Decides what a table is. docs/patterns.md has the rules, and the terminal follows the same.

import { MAX_SIDE } from "@sdk/life/board";
import { excerpt } from "@sdk/patterns/lines";
import { countSizeLines } from "./coordinates";
import { isBit, isBits, isCell, isDrawn, isEmpty, isPlain, type Field } from "./field";
import { doubt, type Layout } from "./layout";
import { columnOf, filled, isPowerOf2, MOST_UNFOLDED, packedWidth, stepOf } from "./table";
import { columnsWith, USUAL, valuesOf, widthOf, type Row, type Table } from "./table";

const largestOf = (fields: Field[]) => fields.reduce((most, { value }) => Math.max(most, value), 0);

/** The first may be a size, so it need not be near the others. */
function couldBePairs(rows: Row[]): boolean {
  if (rows.some((row) => widthOf(row) !== 2 || !filled(row).every(isPlain))) return false;
  const rest = valuesOf(rows.slice(1));
  const areNear = rest.every(({ value }, n) => Math.abs(value - (rest[n % 2]?.value ?? 0)) < MAX_SIDE);
  return areNear && rows.filter((row) => row.fields.every(({ value }) => value === 0)).length < 2;
}

/** Refuses numbers above the table, such as a size that does not match it or a number of generations. */
export function refuseNumbersAbove(table: Table, arePairsCells = false): void {
  const [{ rows }, top, last] = [table, table.row(0), table.row(-1)];
  const isPacked = rows.length > 3 && packedWidth(rows.slice(-3)) > 2;
  const measure = (row: Row) => (isPacked ? table.joined(row).text.length : widthOf(row));
  let count = rows.findLastIndex((row) => measure(row) !== measure(last)) + 1;
  const body = rows.slice(count);
  const arePairs = couldBePairs(body) && !valuesOf(body).every(isBit);
  if (arePairs && (count > 0 || !arePairsCells)) count += countSizeLines(body);
  const isBody = body.length > 1 ? count === 1 || measure(last) > 1 : widthOf(top) < 4 && widthOf(last) >= 8;
  if (count === 0 || !isBody) return;
  if (!arePairs && valuesOf(rows.slice(0, count)).every(isCell)) return;
  const cause = `${excerpt(top.line.text)} may be a size or a count. If it is, leave it out`;
  throw doubt(top.line, cause, ...table.skipTo(count - 1), couldBePairs(rows) ? "xy" : "rows");
}

/** Whether each line is one number, with thousands separators or a decimal comma. */
function isCutUpColumn(table: Table, values: Field[]): boolean {
  const { rows } = table;
  const wide = rows.filter((row) => widthOf(row) > 1).map((row) => table.joined(row));
  if (wide.length === rows.length && wide.every(({ floating }) => floating)) return !couldBePairs(rows);
  const fitsSquare = largestOf(wide) < 2 ** rows.length && !couldBePairs(rows.slice(rows.length >> 1));
  const isWhole = ({ grouped, text }: Field) => grouped ?? /^[1-9]\d{0,2}\D000$/.test(text);
  return wide.every(isWhole) && (fitsSquare || !values.every(isPlain));
}

function layoutOfList(table: Table, values: Field[]): Layout {
  const [{ line }, size, side] = [table.row(0), values.length, Math.sqrt(values.length)];
  if (size > MOST_UNFOLDED && Number.isInteger(side) && values.every(isBit) && largestOf(values) > 0)
    throw doubt(line, `these may be the cells of a ${side}x${side} board, or row integers`, "grid", "rows");
  const long = values.filter((field) => !isBit(field));
  if (table.rows.length === size && values.every(isBits) && long.length > 1 && largestOf(long) > 11)
    throw doubt(line, "these may be rows of cells of unequal length, which need their leading zeros", "rows");
  return "rows";
}

/** Pairs between blanks are Life 1.06, unless the text above them speaks of rows and columns. */
function layoutOfPairs(table: Table, values: Field[], above: string): Layout {
  const [{ rows, names, separator }, { line }] = [table, table.row(0)];
  const isSpaced = /\s/.test(separator) || values.some(({ value }) => value < 0);
  if (
    !isSpaced ||
    names.length > 0 ||
    (/\brow/i.test(above) && /\bcol/i.test(above)) ||
    /\by\W+x\b/i.test(above)
  )
    throw doubt(line, "these pairs can be read in several ways", "xy", "yx", "rows", "column");
  const isIndexed = rows.length >= 4 && stepOf(columnOf(rows)) === 1 && values.slice(0, 1).every(isBit);
  if (!isIndexed || stepOf(columnOf(rows, 1)) !== undefined) return "xy";
  throw doubt(line, "these may be row integers beside an index, or the x and y of cells", "column", "xy");
}

/** Lines of several numbers are wrapped row integers only if they cannot well be a grid or several boards. */
function layoutOfBlock(table: Table, values: Field[]): Layout {
  const [{ rows, names }, { line }, width] = [table, table.row(0), widthOf(table.row(0))];
  const [size, largest, ones] = [values.length, largestOf(values), values.filter(({ value }) => value === 1)];
  if (ones.length > Math.max(values.filter((field) => !isBit(field)).length, 1)) return "grid";
  if (width === 3 && columnOf(rows, 2).every(({ value }) => value === 1))
    throw doubt(line, "these may be the coordinates of cells, and their state", "xy", "yx", "grid");
  const firsts = rows.flatMap((row) => filled(row).slice(0, 1));
  const rises = firsts.every(({ value }, n) => value > (firsts[n - 1]?.value ?? -Infinity));
  const step = stepOf(firsts);
  if ((rises && !isPowerOf2(size)) || (step && (rows.length > 2 || step + 1 === width)))
    throw doubt(line, "the first column is like an index or offsets. If it is, remove it", "rows");
  const isEven = rows.slice(0, -1).every((row) => widthOf(row) === width) && size <= width * rows.length;
  const isWide = width > 3 && largest >= 2 ** width && (largest > 255 || size === 8 || size === 16);
  if (names.length === 0 && table.separator && (size === USUAL || (isEven && isWide))) return "rows";
  if (largest <= 255 && size === width * rows.length) return "grid";
  const odd = rows.find((row) => widthOf(row) !== width)?.line;
  if (!odd)
    throw doubt(line, "these may be several boards, or several columns. If so, keep only one", "rows");
  const cause = `${excerpt(odd.text)} does not have as many numbers as the first line`;
  throw width === 1 ? doubt(odd, cause, "column", "rows") : doubt(odd, cause, "rows");
}

/** A grid, rows, a column, or xy. Throws, and says how to choose, where it could be more than one. */
export function layoutOf(table: Table, above: string): Layout {
  const [{ rows }, top, values] = [table, table.row(0), valuesOf(table.rows)];
  if (packedWidth(rows)) return "grid";
  for (const row of rows) for (const field of row.fields) table.requireValue(row, field);
  if (table.firstIndex !== undefined && columnsWith(rows).length < 2 && !values.some(isDrawn)) return "rows";
  const isList = rows.length === 1 || rows.every((row) => widthOf(row) === 1);
  // We write a board of one row or one column as 0.0 and 1.0.
  const isThin = values.some((n) => n.floating) || (top.fields.some(isEmpty) && values.every((n) => n.value));
  if (values.every(isBit) && (!isList || isThin)) return "grid";
  if (!isList && values.every((field) => isCell(field) && !(isBit(field) && field.value === 1))) {
    const mayBeRows =
      [8, 16, USUAL].includes(values.length) && rows.length ** 2 !== values.length && !values.some(isDrawn);
    if (mayBeRows) throw doubt(top.line, "these may be cells of 0 and 255, or row integers", "grid", "rows");
    return "grid";
  }
  if (!isList && isCutUpColumn(table, values)) return "column";
  refuseNumbersAbove(table);
  if (values.some(isDrawn)) return "grid";
  if (isList) return layoutOfList(table, values);
  return couldBePairs(rows) ? layoutOfPairs(table, values, above) : layoutOfBlock(table, values);
}
