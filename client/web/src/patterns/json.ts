// Finds the board in a JSON object, and hands it to the reader of tables.

import { errorAt, excerpt, lineAt, type Line } from "@sdk/patterns/lines";
import { ruleAt } from "@sdk/patterns/rle";
import { isCell, toField } from "./field";
import type { Reader } from "./layout";
import { readTable } from "./read-table";

type Json = string | null | Json[] | { [key: string]: Json };
type NamedList = [key: string, items: Json[]];

const isStructured = (json?: Json) => typeof json === "object" && json !== null;
const isObject = (json?: Json): json is Record<string, Json> => isStructured(json) && !Array.isArray(json);
const isText = (json?: Json) => typeof json === "string";
const isList = (json?: Json) => Array.isArray(json);

/**
 * Puts numbers in quotes, since a row integer may have more digits than a parser keeps. That lets NaN and bare
 * keys through as well. A comma before a closing bracket goes.
 */
const withNumbersAsText = (json: string) =>
  json.replace(/"(?:[^"\\]|\\.)*"|,(?=\s*[\]}])|[^{}[\]:,"\s]+/g, (token) =>
    token === "," ? "" : token === "null" || token.startsWith('"') ? token : `"${token.replaceAll("'", "")}"`,
  );

/** The first value of that type with this key, nearest the top. */
function findKey<Found extends Json>(
  json: Json,
  key: string,
  fits: (value?: Json) => value is Found,
): Found | undefined {
  const own = isObject(json) ? json[key] : undefined;
  if (fits(own)) return own;
  for (const child of isStructured(json) ? Object.values(json) : []) {
    const found = findKey(child, key, fits);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Lists of lists or of objects, and lists of three or more values. */
function listsIn(key: string, json: Json): NamedList[] {
  if (isObject(json)) return Object.entries(json).flatMap(([name, value]) => listsIn(name, value));
  if (!isList(json)) return [];
  const isValue = (item: Json) => !isText(item) || toField(item).kind !== "word";
  return isStructured(json[0]) || (json.length >= 3 && json.some(isValue)) ? [[key, json]] : [];
}

function findBoard(line: Line, json: Json): NamedList {
  for (const key of ["rows", "cells", "board", "grid", "data"]) {
    const list = findKey(json, key, isList);
    if (list) return [key, list];
  }
  const [first, second] = listsIn("", json);
  if (!first)
    throw errorAt(line, 'this JSON object holds no list of "rows", nor any other that could be a board');
  if (second)
    throw errorAt(line, `the board may be ${excerpt(first[0])} or ${excerpt(second[0])}. Call it "rows"`);
  return first;
}

/** Objects become rows under a header, and a flat list of cells is folded at the width that stands beside it. */
function asRows([key, list]: NamedList, document: Json): Json[] {
  if (isObject(list[0])) {
    const keys = Object.keys(list[0]);
    return [keys, ...list.map((item) => keys.map((name) => (isObject(item) ? item[name] : null) ?? null))];
  }
  const width = key === "rows" ? 0 : toField(findKey(document, "width", isText) ?? "").value;
  const isFlat = width >= 2 && list.length > width && list.length % width === 0;
  if (!isFlat || !list.every((item) => isText(item) && isCell(toField(item)))) return list;
  return Array.from({ length: list.length / width }, (_, y) => list.slice(y * width, (y + 1) * width));
}

export const readJson: Reader = (lines, reading) => {
  const [start] = lines;
  let json: Json;
  try {
    json = JSON.parse(withNumbersAsText(lines.map(({ raw }) => raw).join("\n"))) as Json;
  } catch {
    throw errorAt(start, "cannot read the JSON object: it is not valid JSON");
  }
  const board = findBoard(start, json);
  const pattern = readTable([lineAt(start.number, JSON.stringify(asRows(board, json)))], reading);
  const rule = findKey(json, "rule", isText);
  const readAs = `${pattern.readAs} in JSON${board[0] && `, under ${excerpt(board[0])}`}`;
  return { ...pattern, ...(rule !== undefined && ruleAt(start, rule)), readAs };
};
