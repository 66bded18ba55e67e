// A table is a grid of cells, row integers, or the coordinates of live cells.

import { clamp } from "@sdk/life/board";
import { errorAt, excerpt } from "@sdk/patterns/lines";
import { Sketch, type Pattern } from "@sdk/patterns/pattern";
import { count } from "../text";
import { axesNamed } from "./columns";
import { isBit } from "./field";
import { readGrid } from "./grid";
import type { Layout, Reader } from "./layout";
import { Legend } from "./marks";
import { ruleOnLines } from "./plaintext";
import { filled } from "./records";
import { readRows } from "./rows";
import { Table } from "./table";
import { layoutOf } from "./table-layout";

const STATE_NAMES = ["alive", "live", "state", "status", "value", "cell"];

/** A third field says whether the cell is alive. Under another name, such as a generation, it may not vary. */
function readCoordinates(table: Table, axes: { x: number; y: number }, layout?: Layout): Pattern {
  const width = clamp(filled(table.rows[0]).length, 2, 3);
  const [sketch, legend] = [new Sketch(), new Legend(layout)];
  const third = 3 - axes.x - axes.y;
  const name = table.names[third] ?? "state";
  for (const row of table.rows) {
    const { line } = row;
    const fields = filled(row);
    const [x, y, state] = [
      fields[axes.x],
      fields[axes.y],
      STATE_NAMES.includes(name) ? fields[third] : undefined,
    ];
    if (fields.length !== width || !x?.plain || !y?.plain)
      throw errorAt(line, `expected x and y, two whole numbers, not ${excerpt(line.text)}`);
    if (!state && fields[third]?.text !== filled(table.rows[0])[third]?.text)
      throw errorAt(
        line,
        `the column ${excerpt(name)} varies, so these may be several boards. Keep the lines of one, or remove it`,
      );
    if (state && !state.mark && !isBit(state))
      throw errorAt(line, `${excerpt(state.text)} does not say whether the cell is alive`);
    if (!state || (state.mark ? legend.isAlive(line, state.mark) : state.value === 1))
      sketch.add(line, x.value, y.value);
  }
  const live = sketch.finish();
  const what = `the ${axes.x < axes.y ? "x and y" : "row and column"} of ${count(live?.cells.population() ?? 0, "cell")}`;
  return { live, origin: { x: 0, y: 0 }, readAs: table.describe(what) };
}

export const readTable: Reader = (lines, reading) => {
  const table = new Table(lines[0], lines, reading);
  if (table.names.includes("population"))
    throw errorAt(table.rows[0].line, "this table counts each generation's population, and holds no board");
  const chosen = reading.layout;
  const layout = !chosen || chosen.startsWith("live-") ? layoutOf(table) : chosen;
  if (layout === "grid") return readGrid(table, chosen);
  if (layout === "rows" || layout === "column") return readRows(table, layout === "column", chosen);
  const axes =
    (layout === chosen ? undefined : axesNamed(table.names)) ??
    (layout === "xy" ? { x: 0, y: 1 } : { x: 1, y: 0 });
  return { ...ruleOnLines(lines), ...readCoordinates(table, axes, chosen) };
};
