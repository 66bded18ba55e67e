// A table without its margins: headings, a header row, a size line, an index and columns of text.

import { MAX_SIDE } from "../life/board";
import {
  isBit,
  isCell,
  isDrawn,
  isFilled,
  isNumber,
  isPlain,
  packedWidth,
  toField,
  type Field,
} from "./field";
import type { Layout, Reading } from "./layout";
import { errorAt, excerpt, type Line } from "./lines";
import { filled, isEmptyRow, recordsOf, type Row } from "./records";

/** A ledger's usual side, and so the likeliest number of row integers. */
export const USUAL_ROW_COUNT = 32;
/** More values than any ledger has rows may be a whole board on one line. */
export const LARGEST_UNFOLDED_ROW = 256;

const INDEX_NAMES = ["", "#", "row", "index", "id", "unnamed: 0"];
const AXIS_NAMES = [
  ["x", "y"],
  ["col", "row"],
  ["column", "row"],
  ["c", "r"],
] as const;

const fieldAt = (row: Row | undefined, column: number) => row?.fields[column] ?? toField("");
const columnOf = (rows: Row[], column: number) => rows.map((row) => fieldAt(row, column));
const isValue = (field: Field) => isNumber(field) || isDrawn(field);

function columnsWith(rows: Row[], test: (field: Field) => boolean): number[] {
  const has: boolean[] = [];
  for (const { fields } of rows) fields.forEach((field, column) => (has[column] ||= test(field)));
  return has.flatMap((found, column) => (found ? [column] : []));
}

const holdsOnlyCells = (rows: Row[], but?: number) =>
  columnsWith(rows, (field) => !isCell(field)).every((column) => column === but);

const goesUpBy = (step: number, fields: Field[]) =>
  fields.every((field, at) => isNumber(field) && field.value === (fields[0]?.value ?? 0) + at * step);

/** The step by which the numbers in a column go up, if it is always the same. */
export function stepOf(rows: Row[], column: number): number | undefined {
  const step = fieldAt(rows[1], column).value - fieldAt(rows[0], column).value;
  return rows.length >= 2 && goesUpBy(step, columnOf(rows, column)) ? step : undefined;
}

/** The first or the last column, if it counts up by one. */
function countingColumn(rows: Row[]): number | undefined {
  const used = columnsWith(rows, isFilled);
  return [...used.slice(0, 1), ...used.slice(-1)].find((column) => stepOf(rows, column) === 1);
}

/** The columns that a header names as a cell's coordinates. The letters of a wide grid's columns are none. */
export function axesNamed(names: string[]): { x: number; y: number } | undefined {
  const axes = AXIS_NAMES.map(([across, down]) => ({ x: names.indexOf(across), y: names.indexOf(down) }));
  return names.length > 4 ? undefined : axes.find(({ x, y }) => x >= 0 && y >= 0);
}

/** Tells lines of words from rows, by where the table has its values. */
function headingTest(rows: Row[], separator: string): (row: Row) => boolean {
  // Above numbers, an x is a name and a dash is a unit.
  const numbers = rows.findIndex(({ fields }) => fields.some(isNumber));
  const counts =
    numbers < 0 || rows.slice(numbers).some(({ fields }) => fields.some(isDrawn)) ? isValue : isNumber;
  const valueColumns = new Set(columnsWith(rows, counts));
  const isMeant = (field: Field) => counts(field) || field.kind === "bad";
  return ({ fields }) => {
    const values = fields.filter(isMeant).length;
    const misplaced = fields.filter(
      (field, at) =>
        isFilled(field) && !isMeant(field) && ((separator === " " && at > 0) || valueColumns.has(at)),
    ).length;
    return values === 0 || (misplaced > 0 && (values < 2 || values < misplaced));
  };
}

/** How many cells a row has, be they in one field or in several. */
function cellsIn(row: Row): number {
  const [first, ...others] = filled(row);
  return first && others.length === 0 ? Math.max(packedWidth(first), 1) : filled(row).length;
}

export class Table {
  /** Every row, and empty ones too. */
  records: Row[];
  /** Those that were not empty in the file. */
  rows: [Row, ...Row[]];
  /** The header's, in lower case. */
  names: string[] = [];
  /** The last line of words above the rows, unless an index from 0 shows where they start. */
  lineAbove?: Line;
  /** The index column's first number. */
  firstIndex?: number;
  /** What was left out, in words. */
  readonly margins: string[] = [];
  readonly separator: string;
  readonly isArray: boolean;

  constructor(start: Line, lines: Line[], { layout, hashIsAlive }: Reading) {
    ({
      records: this.records,
      separator: this.separator,
      isArray: this.isArray,
    } = recordsOf(lines, hashIsAlive));
    const rows = this.records.filter((row) => !isEmptyRow(row));
    const isHeading = headingTest(rows, this.separator);
    const [top, first] = [rows[0], rows.findIndex((row) => !isHeading(row))];
    if (!top || first < 0) {
      const line = top?.line ?? start;
      throw errorAt(line, `${excerpt(line.text)} is not a pattern: it holds no numbers or cells`);
    }
    this.rows = [top, ...rows.slice(1)];

    if (first > 0) this.#takeHeadings(rows.slice(0, first));
    this.#takeTextColumns();
    const mayBeNumbered = layout !== "rows" && layout !== "xy" && layout !== "yx";
    if (mayBeNumbered && !axesNamed(this.names) && !this.#takeSizeLine()) this.#takeNumberedHeader();
    if (mayBeNumbered || this.names.length > 0) this.#takeIndex(layout);
  }

  /** Of several that are as wide as the table, one with familiar names is the header before units or groups. */
  #takeHeadings(headings: Row[]): void {
    this.lineAbove = headings.at(-1)?.line;
    this.#dropRows(headings.length);
    const [first] = this.rows;
    let isSettled = false;
    for (const heading of headings) {
      const { line, fields } = heading;
      if (isSettled && fields.some(isNumber))
        throw errorAt(line, `${excerpt(line.text)} is below the header, and is no row`);
      if (isSettled || fields.some(isNumber)) continue;
      if (filled(heading).length < (isFilled(fieldAt(heading, 0)) ? 2 : 1)) continue;
      const names = heading.fields.map(({ text }) => text.toLowerCase());
      // R and pandas leave out the corner above an index.
      if (names.length + 1 === first.fields.length && countingColumn(this.rows) === 0) names.unshift("");
      if (names.length !== first.fields.length || filled(heading).length + 1 < filled(first).length) continue;

      const isFamiliar = axesNamed(names) !== undefined || INDEX_NAMES.includes(names[0] ?? "");
      // Any title has blanks between its words.
      if (isFamiliar || this.separator !== " ") this.names = names;
      isSettled = isFamiliar && names[0] !== "";
    }
    if (headings.length > Math.sign(this.names.length)) this.margins.push("a heading");
    if (this.names.length > 0) this.margins.push("a header row");
  }

  #takeTextColumns(): void {
    if (this.rows.length < 2 && this.names.length === 0) return;
    const ofValues = new Set(columnsWith(this.rows, isValue));
    const ofText = columnsWith(this.rows, ({ kind }) => kind === "word").filter(
      (column) => !ofValues.has(column) && (this.separator !== " " || column === 0),
    );
    if (ofText.length === 0 || ofValues.size === 0 || ofText.length > 16) return;
    for (const column of ofText.reverse()) this.#dropColumn(column);
    this.margins.push(ofText.length === 1 ? "a column of text" : "columns of text");
  }

  /** One number for a square, or two in either order, on one line or two. A third may follow. */
  #takeSizeLine(): boolean {
    const [top, second, third] = this.rows;
    if (!second || !third) return false;
    const onTwoLines =
      filled(top).length === 1 && filled(second).length === 1 && cellsIn(second) !== cellsIn(third);
    const [lines, last, firstOfGrid] = onTwoLines ? [2, second, third] : [1, top, second];
    const size = this.rows.slice(0, lines).flatMap(filled);
    if (size.length > 3 || !size.every(isPlain)) return false;

    const grid = this.rows.slice(lines);
    if (!holdsOnlyCells(grid) && !grid.every((row) => filled(row).length === 1 && cellsIn(row) > 1))
      return false;
    // Empty fields may be cells or padding.
    const widths = [cellsIn(firstOfGrid), firstOfGrid.fields.length];
    const heights = [grid.length, this.records.length - this.records.indexOf(last) - 1];
    const [a = 0, b = a] = size.map(({ value }) => value);
    const matches = (width: number, height: number) => widths.includes(width) && heights.includes(height);
    if (Math.min(a, b) < 2 || !(matches(a, b) || matches(b, a))) return false;
    this.#dropRows(lines);
    this.margins.push("a size line");
    return true;
  }

  #takeNumberedHeader(): void {
    const [top, ...below] = this.rows;
    const [next] = below;
    if (!next) return;
    const index = countingColumn(below);
    const lacksCorner = index === 0 && top.fields.length + 1 === next.fields.length;
    const corner =
      index === undefined || lacksCorner || isNumber(fieldAt(top, index)) ? undefined : fieldAt(top, index);
    const names = top.fields.filter((field, column) => isFilled(field) && !(corner && column === index));
    const [first] = names;
    if (corner?.kind === "bad" || !first || !goesUpBy(1, names) || (names.length === 1 && first.value !== 0))
      return;
    if (!corner && !lacksCorner) {
      const hasLife = columnsWith(below, ({ value }) => value !== 0).length > 0;
      const headsGrid =
        names.length >= 3 &&
        holdsOnlyCells(below, index) &&
        (hasLife || names.length * this.rows.length !== USUAL_ROW_COUNT);
      const headsOneRow = names.length >= 8 && below.length === 1 && !goesUpBy(1, filled(next));
      if (!isBit(first) || top.fields.length !== next.fields.length || !(headsGrid || headsOneRow)) return;
    }
    if (this.names.length === 0) this.margins.push("a header row");
    this.names = next.fields.map((_, column) =>
      column === index && (corner ?? lacksCorner) ? "" : "a number",
    );
    this.#dropRows(1);
  }

  #takeIndex(layout?: Layout): void {
    const column = countingColumn(this.rows);
    if (column === undefined || !this.#isIndex(column, layout)) return;
    this.firstIndex = fieldAt(this.rows[0], column).value;
    if (this.firstIndex === 0) this.lineAbove = undefined;
    this.records = this.rows;
    this.#dropColumn(column);
    this.margins.push("an index column");
  }

  #isIndex(column: number, layout?: Layout): boolean {
    const { rows, names } = this;
    const [axes, name, used] = [axesNamed(names), names[column], columnsWith(rows, isFilled)];
    const startsLow = isBit(fieldAt(rows[0], column));
    const couldBeCells = startsLow && isBit(fieldAt(rows.at(-1), column));
    if (axes) return column !== axes.x && column !== axes.y && !couldBeCells;
    if (name !== undefined) return !couldBeCells || INDEX_NAMES.includes(name);

    const other = used.find((one) => one !== column);
    if (other === undefined) return false;
    if (used.length > 2 || columnOf(rows, other).some(isDrawn))
      return !couldBeCells && holdsOnlyCells(rows, column) && (startsLow || rows.length > 2);
    // Otherwise these may be the coordinates of a few cells, or of a line.
    const isLong = rows.length >= 16 && stepOf(rows, other) === undefined;
    const isNoCoordinate = ({ plain, value }: Field) => !plain || value >= MAX_SIDE;
    return (
      startsLow &&
      (layout === "column" || isLong || (!couldBeCells && columnOf(rows, other).some(isNoCoordinate)))
    );
  }

  #dropRows(count: number): void {
    const last = this.rows.splice(0, count).at(-1);
    this.records = this.records.slice(this.records.findIndex((row) => row === last) + 1);
  }

  #dropColumn(column: number): void {
    for (const { fields } of this.records) fields.splice(column, 1);
    this.names.splice(column, 1);
  }

  /** Adds the margins, as in "a 5x5 grid with a header row and an index column". */
  describe(what: string, trait?: string): string {
    const traits = trait ? [...this.margins, trait] : [...this.margins];
    const last = traits.pop();
    return last ? `${what} with ${traits.length > 0 ? `${traits.join(", ")} and ` : ""}${last}` : what;
  }

  /** Of the first empty row that is left out from between others. */
  warnOfGap(): string[] {
    const full = this.records.map((row) => !isEmptyRow(row));
    const gap = full.indexOf(false, full.indexOf(true));
    const row = gap < full.lastIndexOf(true) ? this.records[gap] : undefined;
    return row ? [`line ${row.line.number} is an empty row, and was left out`] : [];
  }
}
