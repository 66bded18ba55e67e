import { MAX_SIDE, sizeText, type Board } from "@sdk/life/board";
import { errorAt, excerpt, type Line } from "@sdk/patterns/lines";
import { Sketch, tooLarge, type Pattern } from "@sdk/patterns/pattern";
import { count } from "../text";
import { isDrawn, isEmpty, isFilled, toField, WHITE, type Field } from "./field";
import { howToChoose, type Layout } from "./layout";
import { Legend } from "./marks";
import { tabulate } from "./plaintext";
import { filled, isEmptyRow, MOST_FIELDS, type Row } from "./records";
import { LARGEST_UNFOLDED_ROW, type Table } from "./table";
import { isPacked, requireValue } from "./table-layout";

/** With a field for each cell. */
function cellsOf(table: Table, isChosen: boolean): Row[] {
  if (isPacked(table)) {
    return table.records.flatMap((row) =>
      filled(row).map(({ text }) => {
        if (text.length > MOST_FIELDS) throw tooLarge(row.line);
        return { line: row.line, fields: Array.from(text, toField) };
      }),
    );
  }
  const [{ line, fields }, second] = table.rows;
  const side = Math.sqrt(fields.length);
  if (second || !isChosen || fields.length <= LARGEST_UNFOLDED_ROW || !Number.isInteger(side))
    return table.records;
  return Array.from({ length: side }, (_, y) => ({ line, fields: fields.slice(y * side, (y + 1) * side) }));
}

function refuseGaps(table: Table, row: Row, width: number): Error {
  // If one row alone is long, that is the one at fault.
  const full = table.rows.filter((other) => filled(other).length === width);
  const [odd, usual] =
    full[0] && full.length === 1 && table.rows.length > 2 ? [full[0], filled(row).length] : [row, width];
  const cause = `this row of the grid has ${count(filled(odd).length, "cell")}, and others have ${usual}`;
  return errorAt(odd.line, `${cause}. If missing cells are dead, ${howToChoose("grid")}`);
}

/**
 * If dead cells are written explicitly, empty rows and columns are padding. Otherwise they are dead cells.
 */
export function readGrid(table: Table, layout?: Layout): Pattern {
  const isChosen = layout === "grid";
  const rows = cellsOf(table, isChosen);
  const legend = new Legend(layout);
  const liveNumber = rows.some(({ fields }) => fields.some(({ value }) => value === 1)) ? 1 : WHITE;
  function isAlive(line: Line, field: Field): boolean {
    const { mark, text, value } = field;
    if (mark) return legend.isAlive(line, mark);
    requireValue(line, field);
    if (isDrawn(field)) throw errorAt(line, `${excerpt(text)} is not one cell`);
    if (value !== 0 && value !== liveNumber && !isChosen)
      throw errorAt(
        line,
        `${excerpt(text)} in a grid is neither 0 nor 1. Correct it, or ${howToChoose("grid", "rows")}`,
      );
    return legend.isAlive(line, { name: String(isChosen ? Number(value !== 0) : value), alive: value !== 0 });
  }

  const isUsed: boolean[] = [];
  const writesDead = rows
    .map(({ line, fields }) => fields.filter((field) => isFilled(field) && !isAlive(line, field)).length)
    .some(Boolean);
  for (const { fields } of rows) fields.forEach((field, x) => (isUsed[x] ||= isFilled(field) || !writesDead));
  const columns = isUsed.flatMap((used, x) => (used ? [x] : []));
  const countsEmpty = !writesDead && rows.some(({ fields }) => fields.some(isEmpty));
  // An editor that strips the tabs from the ends of lines leaves nothing of an empty row.
  const countsLines =
    !writesDead && table.separator === "\t" && rows.some(({ fields }) => fields.length < columns.length);

  const sketch = new Sketch();
  const size = { width: columns.length, height: 0 };
  for (const row of writesDead ? rows.filter((one) => !isEmptyRow(one)) : rows) {
    const { line, fields } = row;
    if (filled(row).length !== size.width && !countsEmpty && !isChosen)
      throw refuseGaps(table, row, size.width);
    const y = countsLines ? line.number - (rows[0]?.line.number ?? 0) : size.height;
    columns.forEach((column, x) => {
      const field = fields[column];
      if (field && isFilled(field) && isAlive(line, field)) sketch.add(line, x, y);
    });
    size.height = y + 1;
    if (Math.max(size.width, size.height) > MAX_SIDE) throw tooLarge(line);
  }

  const warnings = writesDead ? table.warnOfGap() : [];
  if (isUsed.lastIndexOf(true) - isUsed.indexOf(true) >= size.width)
    warnings.push("an empty column between others was left out");
  const mark = legend.liveMark ?? "1";
  const trait = countsEmpty ? "empty cells for dead ones" : mark === "1" ? undefined : `${mark} for alive`;
  return {
    live: sketch.finish(),
    frame: size,
    torus: size,
    readAs: table.describe(
      `${/^(8|11x|18x)/.test(sizeText(size)) ? "an" : "a"} ${sizeText(size)} grid`,
      trait,
    ),
    warnings,
  };
}

export const writeGrid = (board: Board, separator = " ") =>
  // One row or column of whole numbers would read back as row integers.
  board.width === 1 || board.height === 1
    ? tabulate(board, "0.0", "1.0", separator)
    : tabulate(board, "0", "1", separator);
