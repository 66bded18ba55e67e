import { MAX_SIDE, sizeText } from "@sdk/life/board";
import { errorAt, excerpt } from "@sdk/patterns/lines";
import { Sketch, tooLarge, type Pattern } from "@sdk/patterns/pattern";
import { count } from "../text";
import { fieldMaker, isEmpty, isFilled, isNumber, type Field } from "./field";
import { doubt, withRemedies, type Layout } from "./layout";
import { Legend } from "./marks";
import { at, columnsWith, filled, MOST_UNFOLDED, packedWidth, widthOf } from "./table";
import type { Row, Table } from "./table";

/** The rows, with a field for each cell. */
function cellsOf(table: Table, isChosen: boolean): Row[] {
  const [{ rows }, top, makeField] = [table, table.row(0), fieldMaker()];
  const unpack = (row: Row) =>
    filled(row).map(({ text, line = row.line }) => ({ line, last: 0, fields: Array.from(text, makeField) }));
  if (packedWidth(rows)) return rows.flatMap(unpack);
  const side = Math.sqrt(top.fields.length);
  if (rows.length > 1 || !isChosen || side * side <= MOST_UNFOLDED || !Number.isInteger(side)) return rows;
  return Array.from({ length: side }, (_, y) => ({ ...top, fields: top.fields.slice(y * side, ++y * side) }));
}

/** If dead cells are written explicitly, empty rows and columns are padding. Otherwise they are dead cells. */
export function readGrid(table: Table, layout?: Layout): Pattern {
  const [isChosen, legend] = [layout === "grid", new Legend(layout)];
  const rows = cellsOf(table, isChosen);
  const liveNumber = columnsWith(rows, ({ value }) => value === 1).length > 0 ? 1 : 255;
  function isAlive(row: Row, field: Field): boolean {
    const { text, value, line = row.line } = field;
    table.requireValue(row, field);
    if (field.kind === "drawing") throw errorAt(line, `${excerpt(text)} is not one cell`);
    if (isNumber(field) && value !== 0 && value !== liveNumber && !isChosen)
      throw doubt(
        line,
        `${excerpt(text)} in a grid is neither 0 nor 1`,
        ...table.headingAt(row),
        "grid",
        "rows",
      );
    const name = isNumber(field) ? String(value && (isChosen ? 1 : value)) : text;
    return isFilled(field) && legend.isAlive(line, name, value !== 0);
  }
  for (const row of rows) for (const field of row.fields) isAlive(row, field);

  const { dead, live: mark = "1" } = legend.marks;
  const columns = columnsWith(rows, (field) => isFilled(field) || !dead);
  const countsEmpty = !dead && columnsWith(rows, isEmpty).length > 0;
  const usual = rows.map(widthOf).sort((a, b) => a - b)[rows.length >> 1] ?? 0;
  const odd = rows.find((row) => widthOf(row) !== usual) ?? rows.find(() => usual < columns.length);
  if (odd && !countsEmpty && !isChosen) {
    const width = widthOf(odd) === usual ? columns.length : usual;
    const cause = `this row has ${count(widthOf(odd), "cell")}, and the grid has ${width} columns`;
    throw doubt(odd.line, cause, ...table.headingAt(odd), "grid");
  }

  // An editor that strips the tabs from the ends of lines leaves nothing of an empty row.
  const countsLines = table.separator === "\t" && rows.some(({ fields }) => fields.length < columns.length);
  const [sketch, size] = [new Sketch(), { width: columns.length, height: 0 }];
  rows.forEach((row, y) => {
    const above = countsLines && y > 0 ? row.line.number - table.row(y - 1).last - 1 : (row.empties ?? 0);
    if (countsEmpty) size.height += above;
    columns.forEach((n, x) => isAlive(row, at(row, n)) && sketch.add(row.line, x, size.height));
    size.height++;
  });
  if (countsEmpty) size.height += table.emptiesBelow;
  if (Math.max(size.width, size.height) > MAX_SIDE) throw tooLarge(table.row(-1).line);

  const warnings = countsEmpty ? [] : table.checkGap(size.width > 2 ? size.width : 0);
  if ((columns.at(-1) ?? 0) - (columns[0] ?? 0) >= size.width)
    warnings.push("an empty column between others was left out");
  // Life 1.06 without its header looks the same, if its cells are those of a block at the origin.
  const isNarrow = size.width === 2 && dead === "0" && [3, 4].includes(rows.length) && rows === table.rows;
  if (isNarrow && !isChosen && table.names.length === 0)
    warnings.push(withRemedies("these may be the x and y of cells", "xy"));
  const what = `${/^(8|11x|18x)/.test(sizeText(size)) ? "an" : "a"} ${sizeText(size)} grid`;
  const trait = countsEmpty ? "empty cells for dead ones" : mark === "1" ? undefined : `${mark} for alive`;
  return { live: sketch.finish(), frame: size, torus: size, readAs: table.describe(what, trait), warnings };
}
