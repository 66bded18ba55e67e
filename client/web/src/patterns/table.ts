// A table, and questions about its rows and columns.

import { MAX_SIDE } from "@sdk/life/board";
import { errorAt, excerpt, lineAt, type Line } from "@sdk/patterns/lines";
import { tooLarge } from "@sdk/patterns/pattern";
import { isBit, isBits, isFilled, isNumber, isPlain, toField, type Field } from "./field";
import { doubt } from "./layout";

/** A ledger's usual side, and so the likeliest number of row integers. */
export const USUAL = 32;
/** More values than any ledger has rows may be a whole board on one line. */
export const MOST_UNFOLDED = 256;
/** Room for the widest grid, with margins. */
export const MOST_FIELDS = 3 * MAX_SIDE;

export interface Row {
  line: Line;
  /** The number of the line on which it ends. */
  last: number;
  fields: Field[];
  /** How many rows of empty fields are directly above it. */
  empties?: number;
}

const NOTHING = toField("");

export const at = (row: Row | undefined, column = 0) => row?.fields[column] ?? NOTHING;
export const filled = ({ fields }: Row) => fields.filter(isFilled);
export const widthOf = (row: Row) => filled(row).length;
export const valuesOf = (rows: Row[]) => rows.flatMap(filled);
export const columnOf = (rows: Row[], column = 0) => rows.map((row) => at(row, column));
export const isPowerOf2 = (number: number) => Number.isInteger(Math.log2(number));

export function columnsWith(rows: Row[], test = isFilled): number[] {
  const has: boolean[] = [];
  for (const { fields } of rows) fields.forEach((field, column) => (has[column] ||= test(field)));
  return has.flatMap((found, column) => (found ? [column] : []));
}

/** The step by which numbers go up, if it is always the same. A single number counts up. */
export function stepOf(fields: Field[]): number | undefined {
  const steps = fields.slice(1).map(({ value }, n) => value - (fields[n]?.value ?? 0));
  return fields.every(isNumber) && steps.every((step) => step === steps[0]) ? (steps[0] ?? 1) : undefined;
}

/** How many cells are in each field, if each is a whole row such as `0110` or `.XX.`. Otherwise 0. */
export function packedWidth(rows: Row[]): number {
  const values = rows.length > 1 && rows.some((row) => widthOf(row) > 1) ? [] : valuesOf(rows);
  const [{ text, kind } = NOTHING] = values;
  // 10 11 on one line are two row integers.
  const areBits = values.length > 1 && text.length > 1 && (rows.length > 1 || !values.every(isPlain));
  const isAlike = (field: Field) => isBits(field) && field.text.length === text.length;
  return kind === "drawing" || (areBits && values.every(isAlike)) ? Array.from(text).length : 0;
}

export class Table {
  /** Those that are not empty in the file. */
  readonly rows: Row[] = [];
  emptiesBelow = 0;
  /** The header's, in lower case. */
  names: string[] = [];
  /** The index column's first number. */
  firstIndex?: number;
  /** What was left out, in words. */
  readonly margins: string[] = [];

  /** A space stands for any run of blanks. An array has no separator. */
  constructor(readonly separator = "") {}

  add(row: Row): void {
    if (this.rows.length === 1_000_000) throw errorAt(row.line, "a table has at most a million lines");
    if (row.fields.length > MOST_FIELDS) throw tooLarge(row.line);
    const empties = this.emptiesBelow;
    this.emptiesBelow = row.fields.some(isFilled) ? 0 : empties + 1;
    if (this.emptiesBelow === 0) this.rows.push({ ...row, empties });
  }

  row = (n: number): Row => this.rows.at(n) ?? { line: lineAt(1, ""), last: 1, fields: [] };

  /** The lines to skip to leave out the rows up to this one. An array's cannot be skipped. */
  skipTo = (n: number) => (this.separator ? [this.row(n).last] : []);

  /** The lines to skip, if a fault in this row may be due to a heading: it is the first or just below it. */
  headingAt(row: Row): number[] {
    const [top, next] = this.rows;
    const isAtTop = top && next && [top, next].includes(row);
    return isAtTop && (widthOf(top) === 1 || !filled(top).every(isBit)) ? this.skipTo(0) : [];
  }

  requireValue(row: Row, { kind, text, line = row.line }: Field): void {
    if (kind === "word" || kind === "bad")
      throw doubt(line, `${excerpt(text)} is neither a cell nor a whole number`, ...this.headingAt(row));
  }

  dropColumn(column: number): void {
    for (const { fields } of this.rows) fields.splice(column, 1);
    this.names.splice(column, 1);
  }

  /** Rejoins a number that was split at its thousands separators, such as 1,024. */
  joined(row: Row): Field {
    const texts = filled(row).map(({ text }) => text);
    return texts.length > 1 ? toField(texts.join(this.separator || ";")) : (filled(row)[0] ?? NOTHING);
  }

  /** The first line between two rows, and how many are above it. None if all are spaced like that. */
  gap(): { line: Line; above: number } | undefined {
    const apart = this.rows.slice(1).map(({ line }, n) => line.number > this.row(n).last + 1);
    const above = apart.length > 1 && apart.every(Boolean) ? 0 : apart.indexOf(true) + 1;
    return above > 0 ? { line: lineAt(this.row(above - 1).last + 1, ""), above } : undefined;
  }

  /** Warns of a gap, or refuses it if there are as many rows above it as a board has. */
  checkGap(height = 0): string[] {
    const gap = this.gap();
    if (gap?.above === height)
      throw errorAt(gap.line, "a second board may follow this line. Give only one, or remove the line");
    return gap ? [`line ${gap.line.number} holds no cells, and the rows around it were joined`] : [];
  }

  /** Adds the margins, as in "a 5x5 grid with a header row and an index column". */
  describe(what: string, trait?: string): string {
    const traits = [...this.margins, trait].filter(Boolean).join(", ");
    return traits ? `${what} with ${traits.replace(/, ([^,]*)$/, " and $1")}` : what;
  }
}
