// Questions about the columns of a table.

import { isCell, isFilled, isNumber, toField, type Field } from "./field";
import type { Row } from "./records";

const AXIS_NAMES = [
  ["x", "y"],
  ["col", "row"],
  ["column", "row"],
  ["c", "r"],
  ["j", "i"],
] as const;

export const fieldAt = (row: Row | undefined, column: number) => row?.fields[column] ?? toField("");
export const columnOf = (rows: Row[], column: number) => rows.map((row) => fieldAt(row, column));

export function columnsWith(rows: Row[], test: (field: Field) => boolean): number[] {
  const has: boolean[] = [];
  for (const { fields } of rows) fields.forEach((field, column) => (has[column] ||= test(field)));
  return has.flatMap((found, column) => (found ? [column] : []));
}

export const holdsOnlyCells = (rows: Row[], but?: number) =>
  columnsWith(rows, (field) => !isCell(field)).every((column) => column === but);

export const goesUpBy = (step: number, fields: Field[]) =>
  fields.every((field, at) => isNumber(field) && field.value === (fields[0]?.value ?? 0) + at * step);

/** The step by which the numbers in a column go up, if it is always the same. */
export function stepOf(rows: Row[], column: number): number | undefined {
  const step = fieldAt(rows[1], column).value - fieldAt(rows[0], column).value;
  return rows.length >= 2 && goesUpBy(step, columnOf(rows, column)) ? step : undefined;
}

/** The first or the last column, if it counts up by one. */
export function countingColumn(rows: Row[]): number | undefined {
  const used = columnsWith(rows, isFilled);
  return [...used.slice(0, 1), ...used.slice(-1)].find((column) => stepOf(rows, column) === 1);
}

/** The columns that a header names as coordinates. Column letters of a wide grid do not count. */
export function axesNamed(names: string[]): { x: number; y: number } | undefined {
  const axes = AXIS_NAMES.map(([across, down]) => ({ x: names.indexOf(across), y: names.indexOf(down) }));
  return names.length > 4 ? undefined : axes.find(({ x, y }) => x >= 0 && y >= 0);
}
