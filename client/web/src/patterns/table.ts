// A table without its margins: headings, a header row, a size line, an index and columns of text.

import { MAX_SIDE } from "@sdk/life/board";
import { errorAt, excerpt, type Line } from "@sdk/patterns/lines";
import {
  axesNamed,
  columnOf,
  columnsWith,
  countingColumn,
  fieldAt,
  goesUpBy,
  holdsOnlyCells,
  stepOf,
} from "./columns";
import { isBit, isDrawn, isFilled, isNumber, isPlain, packedWidth, type Field } from "./field";
import type { Layout, Reading } from "./layout";
import { filled, isEmptyRow, recordsOf, type Row } from "./records";

/** A ledger's usual side, and so the likeliest number of row integers. */
export const USUAL_ROW_COUNT = 32;
/** More values than any ledger has rows may be a whole board on one line. */
export const LARGEST_UNFOLDED_ROW = 256;

const INDEX_NAMES = ["", "#", "row", "index", "id", "unnamed: 0"];

const isValue = (field: Field) => isNumber(field) || isDrawn(field);

/** Distinguishes lines of text from data rows, by which columns hold values. */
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

/** How many cells a row has, whether they are in one field or in several. */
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
    const { records, separator, isArray, hasNotesBelow } = recordsOf(lines, hashIsAlive);
    [this.records, this.separator, this.isArray] = [records, separator, isArray];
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
    const isSized = layout === "rows" || axesNamed(this.names) !== undefined || this.#takeSizeOfList();
    if (mayBeNumbered && !isSized && !this.#takeSizeOfGrid()) this.#takeNumberedHeader();
    this.#takeLabelOfOnlyRow();
    if (mayBeNumbered || this.names.length > 0) this.#takeIndex(layout);
    if (hasNotesBelow) this.margins.push("a note below");
  }

  /**
   * If several headings are as wide as the table, prefers one with known column names to one of units or
   * groups.
   */
  #takeHeadings(headings: Row[]): void {
    this.lineAbove = headings.at(-1)?.line;
    this.#dropRows(headings.length);
    const [first] = this.rows;
    let isSettled = false;
    for (const heading of headings) {
      const { line, fields } = heading;
      if (isSettled && fields.some(isNumber))
        throw errorAt(line, `${excerpt(line.text)} is below the header, but is not a row of values`);
      if (isSettled || fields.some(isNumber)) continue;
      if (filled(heading).length < (isFilled(fieldAt(heading, 0)) ? 2 : 1)) continue;
      const names = heading.fields.map(({ text }) => text.toLowerCase());
      // R and pandas leave out the corner above an index.
      if (
        names.length + 1 === first.fields.length &&
        (countingColumn(this.rows) === 0 || fieldAt(first, 0).kind === "word")
      )
        names.unshift("");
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
    const isStray = ({ fields }: Row) => fields.length === 1 && fields[0]?.kind === "word";
    if ((this.rows.length < 2 && this.names.length === 0) || this.rows.some(isStray)) return;
    const ofValues = new Set(columnsWith(this.rows, isValue));
    const ofText = columnsWith(this.rows, ({ kind }) => kind === "word").filter(
      (column) => !ofValues.has(column) && (this.separator !== " " || column === 0),
    );
    if (ofText.length === 0 || ofValues.size === 0 || ofText.length > 16) return;
    for (const column of ofText.reverse()) this.#dropColumn(column);
    this.margins.push(ofText.length === 1 ? "a column of text" : "columns of text");
  }

  /**
   * Recognises a line with the number of coordinate pairs below it, or with the side of the row integers
   * twice.
   */
  #takeSizeOfList(): boolean {
    const [top, ...list] = this.rows;
    const size = filled(top);
    const isCount = size.length <= 2 && size.every(({ plain, value }) => plain && value === list.length);
    if (list.length < 3 || !isCount || list.some((row) => cellsIn(row) !== 3 - size.length)) return false;
    this.#dropRows(1);
    this.margins.push("a size line");
    return true;
  }

  /**
   * Recognises a size: one number for a square, or two in either order, and perhaps a third. Each may be on
   * its own line.
   */
  #takeSizeOfGrid(): boolean {
    const width = cellsIn(this.rows.at(-1) ?? this.rows[0]);
    const isPartOfSize = (row: Row) =>
      filled(row).length === 1 && cellsIn(row) !== width && filled(row).every(({ value }) => value >= 2);
    const lines = this.rows.findIndex((row, at) => at > 0 && !isPartOfSize(row));
    const [last, firstOfGrid, second] = this.rows.slice(lines - 1, lines + 2);
    const size = this.rows.slice(0, lines).flatMap(filled);
    if (!last || !firstOfGrid || !second || size.length > 3 || !size.every(isPlain)) return false;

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
    // Otherwise 0 and 1 may be a short row of cells.
    const lacksCorner = index === 0 && filled(top).length > 2 && top.fields.length + 1 === next.fields.length;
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
      (column === index && (corner ?? lacksCorner)) || (column === 0 && !isFilled(fieldAt(top, 0)))
        ? ""
        : "a number",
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
    const startsLow = [0, 1].includes(fieldAt(rows[0], column).value);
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

  /** As pandas writes a frame of one row. */
  #takeLabelOfOnlyRow(): void {
    const [name = "", ...others] = this.names;
    if (this.rows.length > 1 || others.length < 3 || !INDEX_NAMES.includes(name) || others.includes(name))
      return;
    this.#dropColumn(0);
    this.margins.push("an index column");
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

  /** Warns of the first empty row that was skipped between other rows. */
  warnOfGap(): string[] {
    const full = this.records.map((row) => !isEmptyRow(row));
    const gap = full.indexOf(false, full.indexOf(true));
    const row = gap < full.lastIndexOf(true) ? this.records[gap] : undefined;
    return row ? [`line ${row.line.number} is an empty row, and was left out`] : [];
  }
}
