// Decides what a table is. docs/patterns.md has the rules, and the terminal follows the same.

import { MAX_SIDE } from "@sdk/life/board";
import { errorAt, excerpt, type Line } from "@sdk/patterns/lines";
import { axesNamed, stepOf } from "./columns";
import { isBit, isBits, isCell, isDrawn, isPlain, packedWidth, toField, WHITE, type Field } from "./field";
import { howToChoose, type Layout } from "./layout";
import { filled, type Row } from "./records";
import { LARGEST_UNFOLDED_ROW, USUAL_ROW_COUNT, type Table } from "./table";

/** Statistics from which the layout is decided: the non-empty fields, and how many each row has. */
function surveyOf(table: Table) {
  const { rows } = table;
  const values = rows.flatMap(filled);
  const widths = rows.map((row) => filled(row).length);
  return {
    table,
    rows,
    values,
    widths,
    widest: widths.reduce((a, b) => Math.max(a, b)),
    countOf: (number: number) => values.filter(({ value }) => value === number).length,
    /** From that row on. */
    isRectangular: (first = 0) => widths.slice(first).every((width) => width === widths.at(-1)),
    doubt: (cause: string, ...choices: Layout[]) =>
      errorAt(rows[0].line, `${cause} ${howToChoose(...choices)}`),
  };
}

type Survey = ReturnType<typeof surveyOf>;

const largestOf = (fields: Field[]) => fields.reduce((most, { value }) => Math.max(most, value), -Infinity);

export const isPowerOfTwo = (number: number) => Number.isInteger(Math.log2(number));

/** Rejoins a number that was split at its thousands separators, such as 1,024. */
export const joined = ({ separator }: Table, row: Row) =>
  toField(
    filled(row)
      .map(({ text }) => text)
      .join(separator),
  );

export function requireValue(line: Line, { kind, text }: Field): void {
  if (kind === "word" || kind === "bad")
    throw errorAt(line, `${excerpt(text)} is neither a cell nor a whole number`);
}

/** Whether each field is a whole row, such as `0110`. */
export function isPacked({ rows }: Table): boolean {
  if (rows.length > 1 && rows.some((row) => filled(row).length > 1)) return false;
  const values = rows.flatMap(filled);
  const [first] = values;
  if (!first || packedWidth(first) < 2) return false;
  if (isDrawn(first)) return true;
  // 10 11 on one line are two row integers.
  const isUnlikeNumbers = rows.length > 1 || !values.every(isPlain);
  return (
    values.length > 1 &&
    isUnlikeNumbers &&
    values.every((field) => isBits(field) && field.text.length === first.text.length)
  );
}

function isGridOfBits({ table, rows, values, widths, widest, countOf }: Survey): boolean {
  if (!values.every(isBit)) return false;
  if (rows.length > 1 && widest > 1) return true;
  if (countOf(0) === 0 && rows[0].fields.length !== widths[0]) return true;
  // This is how we write a board of one row or one column.
  return table.firstIndex === undefined && values.some(({ text }) => text.length > 1);
}

function couldBeCoordinates({ rows, values, widths, isRectangular }: Survey): boolean {
  if (widths[0] !== 2 || !isRectangular() || !values.every(isPlain)) return false;
  const origins = rows.filter(({ fields }) => fields.every(({ value }) => value === 0));
  return (
    origins.length < 2 &&
    values.every(({ value }, at) => Math.abs(value - (values[at % 2]?.value ?? 0)) < MAX_SIDE)
  );
}

/** Whether each line is one number, with thousands separators or a decimal comma. */
function isCutUpColumn({ table, rows, values, widths }: Survey): boolean {
  const numbers = rows.map((row) => joined(table, row));
  if (!numbers.every(({ whole }) => whole)) return false;
  if (numbers.every(({ whole }, at) => whole?.floating && widths[at] !== 1)) return true;
  const areGrouped = numbers.every(
    ({ whole }, at) => widths[at] === 1 || whole?.grouped === true || whole?.mayBeThousands,
  );
  return areGrouped && (largestOf(numbers) < 2 ** rows.length || !values.every(isPlain));
}

function layoutOfList({ values, widest, countOf, doubt }: Survey): Layout {
  const side = Math.sqrt(values.length);
  if (values.length > LARGEST_UNFOLDED_ROW && Number.isInteger(side) && values.every(isBit) && countOf(1) > 0)
    throw doubt(
      `these may be the cells of a ${side}x${side} board, or ${values.length} row integers;`,
      "grid",
      "rows",
    );
  const long = values.filter((field) => !isBit(field));
  if (widest === 1 && values.every(isBits) && long.length > 1 && long.some(({ text }) => text.length >= 3))
    throw doubt(
      "these may be rows of cells of unequal length, or row integers. Give cells their leading zeros, or if these are decimal numbers,",
      "rows",
    );
  return "rows";
}

function layoutOfPairs({ table, rows, doubt }: Survey): Layout {
  const isHeaded = table.names.length > 0;
  if (" \t".includes(table.separator) && !table.isArray && !isHeaded) {
    const isIndexed = rows.length >= 4 && stepOf(rows, 0) === 1 && rows[0].fields.slice(0, 1).every(isBit);
    if (!isIndexed || stepOf(rows, 1) !== undefined) return "xy"; // Life 1.06 without its header.
    throw doubt("these may be row integers beside an index, or the x and y of cells;", "column", "xy");
  }
  if (!isHeaded && (rows.length < 3 || rows[0].line.text.endsWith(","))) return "rows";
  throw doubt(
    "these pairs may be cells as x and y, cells as row and column, or row integers;",
    "xy",
    "yx",
    "rows",
    "column",
  );
}

/** A wrapped list has no line much shorter than the next, and no column in order. */
function refuseUnlikeWrapping({ rows, values, widths, widest, isRectangular, doubt }: Survey): void {
  const [size, height] = [values.length, rows.length];
  const wide = rows.filter((_, at) => widths[at] !== 1);
  if (wide[0] && height >= 4 && 2 * wide.length < height) {
    const { line } = wide[0];
    throw errorAt(
      line,
      `${excerpt(line.text)} may be one row integer or several; ${howToChoose("column", "rows")}`,
    );
  }
  if (size !== USUAL_ROW_COUNT && height > 2 && widths[0] !== widest && isRectangular(1))
    throw doubt(
      `${excerpt(rows[0].line.text)} is not the size of the ${widest}x${height - 1} table below it. Correct or remove it, or if all are row integers,`,
      "rows",
    );
  const line = rows[widths.slice(0, -1).indexOf(1)]?.line;
  if (line && size !== USUAL_ROW_COUNT && height > 3)
    throw errorAt(
      line,
      `${excerpt(line.text)} stands alone among longer lines. Remove it, or if all are row integers, ${howToChoose("rows")}`,
    );
  const steps = (step: number) =>
    values.filter(({ value }, at) => at % 2 === 0 && values[at + 2]?.value === value + step).length;
  if (height >= 8 && widest === 2 && isRectangular() && 2 * Math.max(steps(1), steps(-1)) > height)
    throw doubt(
      "the first column is like an index, but does not count up by one. Correct it, or if all are row integers,",
      "rows",
    );
}

/**
 * Several lines of several numbers are row integers, unless they look like a grid with a mistake. The grid
 * reader then reports that mistake.
 */
function layoutOfBlock(survey: Survey): Layout {
  const { table, rows, values, widest, countOf, isRectangular, doubt } = survey;
  const [size, height, ones, largest] = [values.length, rows.length, countOf(1), largestOf(values)];
  const others = size - ones - countOf(0);
  if (values.every(isCell) && ones === 0 && isRectangular()) {
    if (size > USUAL_ROW_COUNT || !isPowerOfTwo(size) || height === widest) return "grid";
    throw doubt(`these may be cells of 0 and 255, or ${size} row integers;`, "grid", "rows");
  }
  if (table.names.length > 0) {
    if (largest < 10 || ones > others) return "grid";
    throw doubt(
      "several columns have numbers, and a board's row integers are in one. Remove the others, or if all are row integers,",
      "rows",
    );
  }
  refuseUnlikeWrapping(survey);
  if (ones > others && ones > 1) return "grid";
  const hasOneColour = others >= 3 && countOf(largest) === others;
  const isLikePicture = largest < 10 || ones >= 3 || hasOneColour || size > LARGEST_UNFOLDED_ROW;
  const isGrid =
    size !== USUAL_ROW_COUNT && isRectangular() && values.every(isPlain) && largest <= WHITE && isLikePicture;
  return isGrid ? "grid" : "rows";
}

/** A grid, rows, a column, or xy. Throws, and says how to choose, where it could be more than one. */
export function layoutOf(table: Table): Layout {
  if (axesNamed(table.names)) return "xy";
  if (isPacked(table)) return "grid";
  const survey = surveyOf(table);
  const { rows, values, widths, widest } = survey;
  for (const { line, fields } of rows) for (const field of fields) requireValue(line, field);
  if (values.length === 0) throw errorAt(rows[0].line, "there is an index, and nothing beside it");
  if (values.some(isDrawn) || isGridOfBits(survey)) return "grid";
  if (widths[0] === 2 && widest === 2 && values.some(({ value }) => value < 0)) return "xy";
  if (rows.length === 1 || widest === 1) return layoutOfList(survey);
  const isIndexed = table.firstIndex !== undefined;
  if (!isIndexed && couldBeCoordinates(survey) && !values.every(isCell)) return layoutOfPairs(survey);
  return !isIndexed && isCutUpColumn(survey) ? "column" : layoutOfBlock(survey);
}
