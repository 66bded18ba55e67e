// Removes what surrounds a table's values: headings, a header row, columns of text, a size and an index.

import { MAX_SIDE } from "@sdk/life/board";
import { errorAt, excerpt, type Line } from "@sdk/patterns/lines";
import { isBit, isCell, isDrawn, isEmpty, isFilled, isNumber, isPlain, isWord, type Field } from "./field";
import type { Layout } from "./layout";
import { at, columnOf, columnsWith, filled, packedWidth, stepOf, USUAL, valuesOf, widthOf } from "./table";
import type { Row, Table } from "./table";

const AXIS_NAMES = ["x y", "col row", "column row", "c r", "j i"].map((pair) => pair.split(" "));
const INDEX_NAME = /^(#|row|index|id|unnamed: 0)?$/;

/** The columns that a header names as x and y. Column letters of a wide grid do not count. */
export const axesNamed = (names: string[]) =>
  AXIS_NAMES.map((pair) => pair.map((name) => names.indexOf(name))).find(
    (axes) => names.length <= 4 && !axes.includes(-1),
  );

const namesIn = (fields: Field[]) => fields.map(({ text }) => text.toLowerCase());
const isValue = (field: Field) => isNumber(field) || isDrawn(field);
const countsUp = (rows: Row[], column?: number) => stepOf(columnOf(rows, column)) === 1;
const onlyCells = (rows: Row[], but?: number) =>
  columnsWith(rows, (field) => isFilled(field) && !isCell(field)).every((column) => column === but);

/** A heading has no values, or has words in the columns where the rows have values. */
function countHeadings({ rows, separator }: Table): number {
  // Above numbers, an x is a name and a dash is a unit.
  const numbers = rows.findIndex(({ fields }) => fields.some(isNumber));
  const counts = numbers < 0 || columnsWith(rows.slice(numbers), isDrawn).length > 0 ? isValue : isNumber;
  const columns = new Set(columnsWith(rows, counts));
  return rows.findIndex(({ fields }) => {
    const values = fields.filter((field) => counts(field) || field.kind === "bad").length;
    const words = fields.filter((field, n) => isWord(field) && (columns.has(n) || (separator === " " && n)));
    return !axesNamed(namesIn(fields)) && values >= (words.length > 0 ? Math.max(words.length, 2) : 1);
  });
}

/** The header is the heading that names the axes, or else the last that is as wide as the table. */
function takeHeadings(table: Table, start: Line): void {
  const count = countHeadings(table);
  if (count < 0) throw errorAt(start, `${excerpt(start.text)} is not a pattern: it has no numbers or cells`);
  for (const heading of table.rows.splice(0, count)) {
    const [top, { line, fields }] = [table.row(0), heading];
    if (fields.some(isNumber) && axesNamed(table.names))
      throw errorAt(line, `${excerpt(line.text)} is below the header, but is not a row of values`);
    const names = namesIn(fields);
    // R and pandas leave out the corner above an index.
    if (names.length + 1 === top.fields.length && (countsUp(table.rows) || isWord(at(top))))
      names.unshift("");
    const isWide =
      names.length === top.fields.length && widthOf(heading) >= Math.max(widthOf(top) - 1, names[0] ? 2 : 1);
    // Any title has blanks between its words.
    const isKnown = table.separator !== " " || INDEX_NAME.test(names[0] ?? "") || axesNamed(names);
    if (isWide && isKnown && !fields.some(isNumber) && !axesNamed(table.names)) table.names = names;
  }
  if (count > Math.sign(table.names.length)) table.margins.push("a heading");
  if (table.names.length > 0) table.margins.push("a header row");
}

function takeTextColumns(table: Table): void {
  const { rows, names, separator } = table;
  if (rows.length + names.length < 2 || rows.some(({ fields }) => fields.every(isWord))) return;
  const ofValues = new Set(columnsWith(rows, isValue));
  const ofText = columnsWith(rows, isWord).filter((n) => !ofValues.has(n) && (separator !== " " || n === 0));
  if (ofText.length === 0 || ofValues.size === 0 || ofText.length > 16) return;
  for (const column of ofText.reverse()) table.dropColumn(column);
  table.margins.push(ofText.length === 1 ? "a column of text" : "columns of text");
}

/** Whether the first lines state the size of the grid, the pairs or the row integers below them. */
function isSize(table: Table, lines: number): boolean {
  const [size, rows, top] = [valuesOf(table.rows.slice(0, lines)), table.rows.slice(lines), table.row(lines)];
  const [a = 0, b = a] = size.map(({ value }) => value);
  if (rows.length < 2 || size.length > 3 || !size.every(isPlain) || Math.min(a, b) < 2) return false;
  const isCount = (lines === 1 || a === USUAL) && a === b && a > 2 && a === rows.length;
  if (isCount && rows.every((row) => widthOf(row) === 3 - size.length)) return true;
  const shape = [packedWidth(rows) || widthOf(top), rows.length].sort().join();
  return shape === [a, b].sort().join() && (onlyCells(rows) || packedWidth(rows) > 0);
}

/** Takes a first row that counts up, above an index column, a grid or one line of row integers. */
function takeNumberedHeader(table: Table): void {
  const [top, below, width] = [table.row(0), table.rows.slice(1), table.row(1).fields.length];
  const [first] = columnsWith(below);
  if (first === undefined) return;
  const index = countsUp(below, first) ? first : undefined;
  const hasCorner = index !== undefined && (isEmpty(at(top, index)) || isWord(at(top, index)));
  const numbers = top.fields.slice(hasCorner ? first + 1 : 0).filter(isFilled);
  if (!numbers[0] || stepOf(numbers) !== 1 || (numbers.length === 1 && numbers[0].value !== 0)) return;
  const isIndexed =
    hasCorner || (index !== undefined && numbers.length > 2 && top.fields.length + 1 === width);
  // Otherwise these may be a short row of cells, or the first of 32 row integers.
  const mayBeRows = valuesOf(table.rows).length === USUAL && valuesOf(below).every(({ value }) => !value);
  const headsGrid = numbers.length > 2 && onlyCells(below, index) && !mayBeRows;
  const headsList = numbers.length >= 8 && below.length === 1 && stepOf(valuesOf(below)) !== 1;
  if (!isIndexed && !(isBit(numbers[0]) && top.fields.length === width && (headsGrid || headsList))) return;
  if (table.names.length === 0) table.margins.push("a header row");
  table.names = Array.from({ length: width }, (_, n) => (n === index && isIndexed ? "" : "a number"));
  table.rows.shift();
}

function isIndex({ rows, names }: Table, column: number, layout?: Layout): boolean {
  const [other, third] = columnsWith(rows).filter((used) => used !== column);
  const [{ value: first }, name, beside] = [at(rows[0], column), names[column], columnOf(rows, other)];
  if ((other === undefined && names.length < 2) || !countsUp(rows, column)) return false;
  if (INDEX_NAME.test(name ?? "none") || (layout === "column" && isBit(at(rows[0], column)))) return true;
  // Otherwise these may be cells, or the coordinates of a few cells or of a line.
  if (other === undefined || rows.length < (first === 1 ? 2 : 3)) return false;
  if (third !== undefined || beside.some(isDrawn)) return name !== undefined || onlyCells(rows, column);
  const isLong = rows.length >= 16 && (name !== undefined || stepOf(beside) === undefined);
  return (first === 0 || first === 1) && (isLong || beside.some((n) => !isPlain(n) || n.value >= MAX_SIDE));
}

function takeIndex(table: Table, layout?: Layout): void {
  const used = columnsWith(table.rows);
  const column = [used[0] ?? 0, used.at(-1) ?? 0].find((end) => isIndex(table, end, layout));
  // A row of an indexed grid may have been lost.
  const first = at(table.row(0), used[0]).value;
  const lost = columnOf(table.rows, used[0]).findIndex(({ value }, n) => value !== first + n);
  if (column === undefined && lost > 3 && used.length > 2 && onlyCells(table.rows, used[0]))
    throw errorAt(table.row(lost).line, `the index should be ${first + lost}`);
  if (column === undefined) return;
  if (table.rows.length > 1 || layout === "column") table.firstIndex = at(table.row(0), column).value;
  table.dropColumn(column);
  table.margins.push("an index column");
}

/** GoL2 prints the length of an array before its items. Lines of two or three may be cells below their size. */
function takeLength(table: Table): void {
  const [top, values] = [table.row(0), valuesOf(table.rows)];
  const mayBeCells = table.rows.length > 1 && [2, 3].includes(widthOf(table.row(-2)));
  if (values.length !== USUAL + 1 || values[0]?.value !== USUAL || mayBeCells) return;
  top.fields.splice(top.fields.findIndex(isFilled), 1);
  if (filled(top).length === 0) table.rows.shift();
  table.margins.push("their count first");
}

export function takeMargins(table: Table, start: Line, layout?: Layout): void {
  takeHeadings(table, start);
  takeTextColumns(table);
  if (axesNamed(table.names)) return;
  const mayBeNumbered = layout !== "rows" && layout !== "xy" && layout !== "yx";
  const sizeLines = layout !== "rows" && [1, 2, 3].find((lines) => isSize(table, lines));
  if (sizeLines) table.rows.splice(0, sizeLines);
  if (sizeLines) table.margins.push("a size line");
  else if (mayBeNumbered) takeNumberedHeader(table);
  if (mayBeNumbered || table.names.length > 0) takeIndex(table, layout);
  if (mayBeNumbered && table.firstIndex === undefined) takeLength(table);
}
