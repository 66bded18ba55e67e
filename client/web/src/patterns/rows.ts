// Reads row integers from a table. A wrong digit or a lost row gives a different game, so any sign of one is
// an error.

import { MAX_SIDE } from "@sdk/life/board";
import { errorAt, excerpt, lineAt, type Line } from "@sdk/patterns/lines";
import { Sketch, tooLarge, type Pattern } from "@sdk/patterns/pattern";
import { count } from "../text";
import { isBit, isEmpty, isFilled, isPlain, type Field } from "./field";
import { doubt, type Layout } from "./layout";
import { columnsWith, isPowerOf2, USUAL, valuesOf, widthOf, type Table } from "./table";

type RowInteger = Field & { line: Line; digits: string };

function gather(table: Table, isColumn: boolean): RowInteger[] {
  const [{ rows }, top] = [table, table.row(0)];
  // Empty fields count as 0 if the table has no explicit 0 and each row integer has a fixed position.
  const hasPlaces = isColumn || (rows.length === 1 && top.fields.slice(0, widthOf(top)).some(isEmpty));
  const countsEmpty = hasPlaces && valuesOf(rows).every(({ value }) => value !== 0);
  const [margin = 0] = rows.length > 1 ? columnsWith(rows) : [];
  let total = 0;
  return rows.flatMap((row) => {
    const fields = row.fields.slice(margin, countsEmpty ? undefined : row.fields.findLastIndex(isFilled) + 1);
    return (isColumn ? [table.joined(row)] : fields).map((field) => {
      const { line = row.line, digits = isEmpty(field) && countsEmpty ? "0" : "", text } = field;
      if (++total > MAX_SIDE) throw tooLarge(line);
      if (digits && field.value >= 0) return { ...field, line, digits };
      if (isEmpty(field)) throw errorAt(line, "a row integer is missing here. If it is 0, write that");
      throw errorAt(line, `${excerpt(text)} is not a row integer, which is a whole number, 0 or more`);
    });
  });
}

/** The digits before an exponent. */
const mantissa = (text: string) => text.replace(/e.*|\D/gi, "");

/** Uses the other rows to decide whether 4.000 is 4 or 4000, and refuses numbers that were rounded. */
function checkDigits(rows: RowInteger[]): string[] {
  const [hasGroups, allFloat] = [rows.some((row) => row.grouped), rows.every((row) => row.floating)];
  const scaled = new Set(rows.filter(({ text, floating }) => floating && /e/i.test(text)));
  const precision = Math.max(3, ...Array.from(scaled, ({ text }) => mantissa(text).length));
  for (const row of rows) {
    const { line, text, digits, floating } = row;
    if (!allFloat && /^[1-9]\d{0,2}[.,]000$/.test(text)) {
      if (!hasGroups) throw errorAt(line, `${excerpt(text)} may be ${digits} or ${digits}000`);
      row.digits += "000";
    }
    if ((scaled.has(row) && String(BigInt(digits)).length > precision) || (floating && row.value === 2 ** 53))
      throw errorAt(line, `${excerpt(text)} may have been rounded. Write the row integer in full`);
  }
  // A program that keeps a row as a double prints the fewest digits that identify it, and then zeros.
  const printed = (digits: string) => mantissa(Number(digits).toExponential()).padEnd(digits.length, "0");
  const long = rows.filter((row) => (isPlain(row) || row.grouped) && row.value === 2 ** 53);
  if (!long.every(({ digits }) => digits === printed(digits))) return [];
  const inexact = long.find(({ digits }) => BigInt(digits) !== BigInt(Number(digits)));
  const doubtful = inexact ?? long.find(({ quoted }) => !quoted);
  const cause = `${excerpt(doubtful?.text ?? "")} may have been rounded by JavaScript or a spreadsheet`;
  if (inexact && !inexact.quoted)
    throw errorAt(inexact.line, `${cause}. Write the exact rows as strings, in quotes`);
  return doubtful ? [cause] : [];
}

/** A board's side is usually a power of two, so one row more or fewer suggests that a line was misread. */
function checkCount(table: Table, rows: RowInteger[]): string[] {
  const [{ length }, { line, empties }, warnings] = [rows, table.row(0), [] as string[]];
  const lastFit = (side: number) => rows.slice(-side).every(({ value }) => value < 2 ** side);
  const mayBeCounted = length > 3 && length !== USUAL && table.firstIndex === undefined;
  if (mayBeCounted && rows[0]?.value === length - 1 && lastFit(length - 1)) {
    const cause = `${length - 1} may be the count of the rows after it. If it is, remove it`;
    if (length > 8 && !isPowerOf2(length)) throw doubt(line, cause, "rows");
    warnings.push(cause);
  }
  const isColumn = table.rows.length === length && table.firstIndex !== 0 && table.separator !== "";
  const lacksFirst = length + 1 === USUAL || (empties && isPowerOf2(length + 1));
  const missing = table.gap()?.line.number ?? (lacksFirst ? line.number - 1 : 0);
  if (isColumn && !isPowerOf2(length) && missing > 0)
    throw doubt(lineAt(missing, ""), `one of ${length + 1} row integers may be missing here`, "rows");
  if (
    length >= 16 &&
    rows.every(({ text }) => 4 * text.length === length) &&
    rows.some((n) => /^0\d/.test(n.text))
  )
    throw doubt(line, "these may be in hex. If they are, write 0x before each", "rows");
  const base = 2 ** Math.floor(Math.log2(length));
  const isOver = length > base && length <= base + (base > 8 ? 3 : base / 8);
  if (isOver && lastFit(base)) {
    const cause = `the ${length} rows may start with a header or a size. If so, leave that out`;
    if (isColumn && rows[0]?.value) throw doubt(line, cause, ...table.skipTo(length - base - 1), "rows");
    if (isColumn || rows[0]?.value) warnings.push(cause);
  }
  if (length > 8 && length !== USUAL && rows.every(isBit) && rows.some(({ value }) => value))
    warnings.push("if these are the cells of a grid, put each row on a line");
  return warnings;
}

export function readRows(table: Table, isColumn: boolean, chosen?: Layout): Pattern {
  const [{ firstIndex = 0 }, top] = [table, table.row(0)];
  if (firstIndex !== 0 && firstIndex !== 1)
    throw errorAt(top.line, `the index starts at ${firstIndex}, so rows are missing`);
  const rows = gather(table, isColumn || table.firstIndex !== undefined);
  const warnings = [...checkDigits(rows), ...(chosen ? [] : checkCount(table, rows))];
  warnings.push(...table.checkGap(chosen ? 0 : USUAL / (isColumn ? 1 : widthOf(top))));

  const [sketch, size] = [new Sketch(), { width: rows.length, height: rows.length }];
  let widest = { bits: 0, line: 1 };
  rows.forEach(({ line, digits }, y) => {
    const bits = BigInt(digits).toString(2);
    if (bits.length > widest.bits) widest = { bits: bits.length, line: line.number };
    for (const run of bits.matchAll(/1+/g))
      sketch.add(line, rows.length - bits.length + run.index, y, run[0].length);
  });
  const trait = rows.some(({ grouped }) => grouped) ? "thousands separators" : undefined;
  const readAs = table.describe(count(rows.length, "row integer"), trait);
  return { live: sketch.finish(), frame: size, torus: size, widestRowLine: widest.line, readAs, warnings };
}
