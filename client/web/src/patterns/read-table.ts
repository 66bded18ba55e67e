// A table is a grid of cells, row integers, or the coordinates of live cells.

import { errorAt, excerpt, type Line } from "@sdk/patterns/lines";
import type { Pattern } from "@sdk/patterns/pattern";
import { BOARD_KEYS, findBoards, named, tableOf, widthIn } from "./arrays";
import { parseBrackets } from "./brackets";
import { readCoordinates } from "./coordinates";
import { readGrid } from "./grid";
import { doubt, type Reader, type Reading } from "./layout";
import { axesNamed, takeMargins } from "./margins";
import { readRecords } from "./records";
import { readRows } from "./rows";
import { at, columnsWith, type Table } from "./table";
import { layoutOf, refuseNumbersAbove } from "./table-layout";

function interpret(table: Table, start: Line, { layout: chosen, file }: Reading): Pattern {
  takeMargins(table, start, chosen);
  const [{ line }, used] = [table.row(0), columnsWith(table.rows)];
  if (table.names.includes("population"))
    throw errorAt(line, "this table counts each generation's population, and holds no board");
  if (used.length === 0) throw errorAt(line, "the table has labels, but no cells beside them");
  const above = file.slice(0, line.number - 1).filter(({ text }) => /[^\s,;"]/.test(text));
  // A title or a comment may name two columns too, as in numpy's `# row col`.
  const title = above.at(-1)?.text ?? "";
  const words = title.toLowerCase().match(/\w+/g) ?? [];
  const titled = words.length === 2 && used.length === 2 ? axesNamed(words) : undefined;
  const axes = axesNamed(table.names) ?? titled?.map((n) => used[n] ?? 0);

  const given = chosen?.startsWith("live-") ? undefined : chosen;
  const layout = given ?? (axes ? "xy" : layoutOf(table, above.map(({ text }) => text).join()));
  if (layout === "grid") return readGrid(table, chosen);
  if (layout === "rows" || layout === "column") return readRows(table, layout === "column", chosen);
  if (table.names.length === 0) refuseNumbersAbove(table, true);
  const [left = 0, right = left + 1] = axes ? [Math.min(...axes), Math.max(...axes)] : used;
  const order = (!given && axes) || (layout === "xy" ? [left, right] : [right, left]);
  const pattern = readCoordinates(table, order, chosen);
  if (!given && !axes && /^\p{L}+\s+\p{L}+$/u.test(title))
    pattern.warnings?.unshift(
      `${excerpt(title)} was taken for a title. If it names the columns, call them x and y`,
    );
  return pattern;
}

export const readTable: Reader = (lines, reading) =>
  interpret(readRecords(lines, reading.isComment), lines[0], reading);

export const readArray: Reader = (lines, reading) => {
  const document = parseBrackets(lines);
  const [[board, other], [rule]] = [findBoards(document), named(document, "rule")];
  const pattern = interpret(tableOf(board, document), board.line, { ...reading, file: [] });
  const [{ key = "rows" }, isGuessed] = [board, pattern.widestRowLine && !reading.layout];
  const width = board.key === "rows" ? 0 : widthIn(document);
  if (isGuessed && width && width !== pattern.frame?.height)
    throw doubt(board.line, `this list is neither the cells nor the rows of a board ${width} wide`, "rows");
  if (isGuessed && document.groups.length > 1 && !BOARD_KEYS.includes(key))
    pattern.warnings?.push(
      `the only list, ${excerpt(key)}, was taken for the board. If it is, call it "rows"`,
    );
  if (other)
    pattern.warnings?.push(`a second pattern follows, on line ${other.line.number}, and was not read`);
  if (board.key) pattern.readAs += ` in JSON, under ${excerpt(board.key)}`;
  const { text, kind } = at(rule);
  return {
    ...pattern,
    ...(rule && kind !== "bad" && reading.readRule(rule.line, text.replaceAll("\\", ""))),
  };
};
