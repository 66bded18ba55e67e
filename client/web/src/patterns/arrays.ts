// Finds the board in an array or an object, and makes a table of it.

import { errorAt, excerpt } from "@sdk/patterns/lines";
import type { Group } from "./brackets";
import { isCell, isWord, toField, type Field } from "./field";
import { at, filled, Table } from "./table";

export const BOARD_KEYS = ["rows", "cells", "board", "grid", "data"];

const isObject = ({ groups }: Group) => groups[0]?.key !== undefined;

/** The lists, or the single values, that have this key. Those nearest the top come first. */
export const named = ({ groups }: Group, name: string, areLists = false): Group[] => [
  ...groups.filter((group) => group.key === name && !isObject(group) && (group.opener !== "") === areLists),
  ...groups.flatMap((group) => named(group, name, areLists)),
];

/** Lists of lists or of objects, and lists of three or more values. */
function listsIn(group: Group): Group[] {
  if (isObject(group)) return group.groups.flatMap(listsIn);
  return group.groups.length > 0 || (group.fields.length > 2 && !group.fields.every(isWord)) ? [group] : [];
}

/** The list that holds the board, and any others under the same key. */
export function findBoards(document: Group): [Group, ...Group[]] {
  for (const key of BOARD_KEYS) {
    const [first, ...others] = named(document, key, true);
    if (first) return [first, ...others];
  }
  const [first, second] = isObject(document) ? listsIn(document) : [document];
  if (!first) throw errorAt(document.line, 'this object has no "rows", nor a list that could be a board');
  const keys = [first, second].map((list) => excerpt(list?.key ?? "")).join(" or ");
  if (second) throw errorAt(second.line, `the board may be ${keys}. Call it "rows"`);
  return [first];
}

/** The width that is stated beside the board, or 0. */
export const widthIn = (document: Group) =>
  at(["width", "cols"].flatMap((key) => named(document, key))[0]).value;

/** A flat list is one row. But it is folded at the width beside it, and lines of cells or pairs stay lines. */
function rowsOfList({ key, fields }: Group, document: Group): Field[][] {
  const width = key === "rows" ? 0 : widthIn(document);
  const folds = width >= 2 && fields.length % width === 0 && fields.every(isCell);
  const rows: Field[][] = [];
  fields.forEach((field, n) => {
    if (folds ? n % width === 0 : field.line !== fields[n - 1]?.line) rows.push([]);
    rows.at(-1)?.push(field);
  });
  return folds || (!key && (fields.every(isCell) || rows.every((row) => row.length === 2))) ? rows : [fields];
}

export function tableOf(board: Group, document: Group): Table {
  const [table, [first, second], [stray]] = [new Table(), board.groups, filled(board)];
  if (first && stray) throw errorAt(stray.line ?? board.line, `${excerpt(stray.text)} is between the rows`);
  if (first && !second && !isObject(first)) return tableOf({ ...first, key: board.key }, document);
  for (const fields of first ? [] : rowsOfList(board, document))
    table.add({ line: fields[0]?.line ?? board.line, last: board.last, fields });
  // Objects become rows under a header.
  const keys = first && isObject(first) ? first.groups.map(({ key = "" }) => key) : undefined;
  if (keys) table.add({ ...board, fields: keys.map(toField) });
  for (const row of board.groups) {
    if (!keys && row.groups.length > 0)
      throw errorAt((second ?? row).line, "the array holds more than one board; give only one");
    const fields = keys?.map((name) => at(row.groups.find(({ key }) => key === name))) ?? row.fields;
    table.add({ ...row, fields });
  }
  return table;
}
