// Reads row integers from a table. A wrong digit or a lost row gives a different game, so any sign of one is
// an error.

import { rowsOf } from "@sdk/ledger/rows";
import { MAX_SIDE, type Board } from "@sdk/life/board";
import { errorAt, excerpt, lineAt, type Line } from "@sdk/patterns/lines";
import { Sketch, tooLarge, type Pattern } from "@sdk/patterns/pattern";
import { count } from "../text";
import { isBit, isEmpty, isFilled, toField, type Field, type Whole } from "./field";
import { howToChoose, type Layout } from "./layout";
import { filled, isEmptyRow } from "./records";
import { USUAL_ROW_COUNT, type Table } from "./table";
import { isPowerOfTwo, joined } from "./table-layout";

type RowInteger = Field & Whole & { line: Line };

function rowInteger(line: Line, field: Field): RowInteger {
  const { whole, value, text } = field;
  if (whole && value >= 0 && whole.digits.length <= MAX_SIDE + 2) return { ...field, ...whole, line };
  throw errorAt(
    line,
    `${excerpt(text)} is not a row integer: a whole number, 0 or more, in decimal, 0x or 0b`,
  );
}

/** Empty fields count as 0 if the table has no explicit 0 and each row integer has a fixed position. */
function countsEmptyFields({ rows, firstIndex }: Table): boolean {
  if (rows.some((row) => filled(row).some(({ value }) => value === 0))) return false;
  const [first] = rows;
  return (
    firstIndex !== undefined ||
    (rows.length === 1 && first.fields.slice(0, filled(first).length).some(isEmpty))
  );
}

function gather(table: Table, isColumn: boolean): RowInteger[] {
  const [countsEmpty, isIndexed] = [countsEmptyFields(table), table.firstIndex !== undefined];
  const margin =
    table.rows.length < 2
      ? 0
      : table.rows.reduce((least, { fields }) => Math.min(least, fields.findIndex(isFilled)), Infinity);
  const rows: RowInteger[] = [];
  for (const row of table.records) {
    let { fields } = row;
    if (isIndexed || (isColumn && !isEmptyRow(row))) fields = [joined(table, row)];
    else if (isEmptyRow(row))
      fields = fields.length === 1 && rows.length === 0 && !table.lineAbove ? fields : [];
    else if (!countsEmpty) fields = fields.slice(margin, fields.map(isFilled).lastIndexOf(true) + 1);
    if (!countsEmpty && fields.some(isEmpty))
      throw errorAt(row.line, "a row integer is missing here. If it is 0, write that");
    for (const field of fields) rows.push(rowInteger(row.line, isEmpty(field) ? toField("0") : field));
    if (rows.length > MAX_SIDE) throw tooLarge(row.line);
  }
  return rows;
}

/** Uses the other rows to decide whether 4.000 is 4 or 4000, and rejects numbers that were rounded. */
function settleDigits(rows: RowInteger[]): void {
  const [hasGroups, allFloat] = [rows.some(({ grouped }) => grouped), rows.every(({ floating }) => floating)];
  const precision = Math.max(3, ...rows.map((row) => row.precision ?? 0));
  for (const row of rows) {
    const { line, text, digits } = row;
    if (row.mayBeThousands && !allFloat) {
      if (!hasGroups)
        throw errorAt(line, `${excerpt(text)} may be ${digits} or ${digits}000. Write it in digits alone`);
      row.digits += "000";
    }
    if ((row.precision && digits.length > precision) || (row.floating && BigInt(digits) > 2n ** 53n))
      throw errorAt(line, `${excerpt(text)} may have been rounded. Write the row integer in full`);
  }
}

/** A board's side is usually a power of two, so one row more or fewer suggests that a line was misread. */
function checkCount(
  { rows: lines, records, firstIndex, lineAbove, isArray, margins }: Table,
  rows: RowInteger[],
  chosen?: Layout,
): string[] {
  const { length } = rows;
  if (firstIndex && firstIndex !== 1)
    throw errorAt(lines[0].line, `the index starts at ${firstIndex}, so rows are missing`);
  if (chosen || lines.length < length) return [];

  if (
    lineAbove &&
    length > 2 &&
    (/\d/.test(lineAbove.text) || records[0] !== lines[0]
      ? isPowerOfTwo(length + 1)
      : length + 1 === USUAL_ROW_COUNT)
  ) {
    const cause = `${length} row integers follow ${excerpt(lineAbove.text)}, one short of ${length + 1}`;
    throw errorAt(lineAbove, `${cause}. If none is missing, ${howToChoose("rows")}`);
  }
  if (firstIndex !== undefined || isArray || length < 7 || isPowerOfTwo(length)) return [];
  const [first, last] = [lines[0].line.number, rows.at(-1)?.line.number ?? 0];
  const top = margins.length > 0 || isPowerOfTwo(last - first + 1) ? first : 1;
  if (isPowerOfTwo(last - top + 1)) {
    const gap = lineAt(top + rows.findIndex(({ line }, at) => line.number !== top + at), "");
    const cause = `there is no number here, so ${last - top + 1} lines hold ${length} row integers`;
    throw errorAt(gap, `${cause}. If it is 0, write that. If none is missing, ${howToChoose("rows")}`);
  }
  if (!isPowerOfTwo(length - 1) || (rows[0]?.value !== 0 && rows[0]?.value !== length - 1)) return [];
  return [
    `if line ${lines[0].line.number} is a header or a count, remove it: it was taken for the first of ${length} rows`,
  ];
}

/** Warns of signs that these are not decimal row integers, unless the user chose the layout. */
function checkDigits(line: Line, rows: RowInteger[]): string[] {
  const isHexWide = ({ text }: Field) => 4 * text.length === rows.length && /^\d+$/.test(text);
  if (rows.length >= 16 && rows.every(isHexWide) && rows.some(({ plain }) => !plain))
    throw errorAt(line, `these may be in hex. If so, write 0x before each; if not, ${howToChoose("rows")}`);
  const long = rows.filter(({ plain, text }) => plain && text.length >= 18);
  if (long.length > 0 && long.every(({ text }) => /^.{15}0+$/.test(text)))
    return ["the long rows end in zeros after 15 digits, as if a spreadsheet had rounded them"];
  const side = Math.sqrt(rows.length);
  const isFlat = side >= 3 && Number.isInteger(side) && rows.every(isBit) && rows.some(({ value }) => value);
  return isFlat ? [`if these are the cells of a ${side}x${side} board, put each row on a line`] : [];
}

export function readRows(table: Table, isColumn: boolean, chosen?: Layout): Pattern {
  const rows = gather(table, isColumn);
  settleDigits(rows);
  const warnings = [
    ...(table.firstIndex === undefined ? table.warnOfGap() : []),
    ...checkCount(table, rows, chosen),
    ...(chosen ? [] : checkDigits(table.rows[0].line, rows)),
  ];

  const sketch = new Sketch();
  rows.forEach(({ line, digits }, y) => {
    const bits = BigInt(digits).toString(2);
    for (const run of bits.matchAll(/1+/g))
      sketch.add(line, rows.length - bits.length + run.index, y, run[0].length);
  });
  const size = { width: rows.length, height: rows.length };
  const readAs = table.describe(
    count(rows.length, "row integer"),
    rows.some(({ grouped }) => grouped) ? "thousands separators" : undefined,
  );
  return { live: sketch.finish(), frame: size, torus: size, rightAligned: true, readAs, warnings };
}

export function writeRows(board: Board): string {
  if (board.width !== board.height)
    throw new Error("Row integers read back as a square board. Save this one as RLE.");
  return `${rowsOf(board).join(" ")}\n`;
}
