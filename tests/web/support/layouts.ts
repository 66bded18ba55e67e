// Every way of writing a board that docs/patterns.md supports.

import { rowsOf } from "@sdk/ledger/rows";
import type { Board } from "@sdk/life/board";
import { LIFE } from "@sdk/life/rule";
import { writeRle } from "@sdk/patterns/rle";
import { runsOf } from "@sdk/patterns/runs";
import type { Choices } from "../../../client/web/src/patterns/layout";
import { writePlaintext } from "../../../client/web/src/patterns/write";

export interface Layout {
  name: string;
  write: (board: Board) => string;
  /** A grid and row integers keep the whole board. The others keep the shape of its live cells. */
  kind: "grid" | "rows" | "shape";
  choices?: Choices;
  /** Some boards look like something else when they are written this way, and are refused. */
  mayBeRefused?: boolean;
}

const upTo = (count: number) => Array.from({ length: count }, (_, n) => n);
const lines = (texts: unknown[]) => `${texts.join("\n")}\n`;
const chunks = <Item>(items: Item[], size: number) =>
  upTo(Math.ceil(items.length / size)).map((n) => items.slice(n * size, (n + 1) * size));

const matrix = (board: Board, dead = "0", alive = "1") =>
  upTo(board.height).map((y) => upTo(board.width).map((x) => (board.alive(x, y) ? alive : dead)));
const table = (rows: unknown[][], separator: string) => lines(rows.map((row) => row.join(separator)));
const drawing = (board: Board, dead: string, alive: string) => table(matrix(board, dead, alive), "");
const indexed = (board: Board, first = 0) => matrix(board).map((row, y) => [y + first, ...row]);
const nested = (board: Board, [open = "", close = ""], separator: string) =>
  matrix(board).map((row) => open + row.join(separator) + close);
const pairs = (board: Board, offset = 0) => [...board.cells()].map(({ x, y }) => [x + offset, y + offset]);
const numbers = (board: Board) => rowsOf(board).map(BigInt);
const grouped = (board: Board, locale: string) => numbers(board).map((row) => row.toLocaleString(locale));

function apgcode(board: Board): string {
  const column = (x: number, top: number) =>
    upTo(5).reduce((bits, n) => bits + (top + n < board.height && board.alive(x, top + n) ? 2 ** n : 0), 0);
  const strips = upTo(Math.ceil(board.height / 5)).map((strip) =>
    upTo(board.width).map((x) => column(x, 5 * strip).toString(32)),
  );
  return `xs${board.population()}_${strips.map((strip) => strip.join("").replaceAll("00", "w")).join("z")}`;
}

function macrocell(board: Board): string {
  const nodes: string[] = [];
  const isAlive = (x: number, y: number) => x < board.width && y < board.height && board.alive(x, y);
  function add(level: number, left: number, top: number): number {
    const row = (y: number) => upTo(8).map((x) => (isAlive(left + x, top + y) ? "*" : "."));
    if (level === 3)
      return nodes.push(
        upTo(8)
          .map((y) => `${row(y).join("")}$`)
          .join(""),
      );
    const half = 2 ** (level - 1);
    const children = upTo(4).map((n) => add(level - 1, left + (n % 2) * half, top + (n >> 1) * half));
    return nodes.push([level, ...children].join(" "));
  }
  add(6, 0, 0);
  return lines(["[M2]", ...nodes]);
}

type Writers = Record<string, (board: Board) => string>;

const SHAPES: Writers = {
  RLE: (board) => writeRle(board, LIFE),
  "RLE without a header": (board) => runsOf(board).join(""),
  "RLE in a forum": (board) => `Look!\n[code]${writeRle(board, LIFE)}[/code]\nNice?`,
  "RLE in a mail": (board) => writeRle(board, LIFE).replace(/^/gm, "> "),
  LifeSuper: (board) =>
    `x = 0, y = 0, rule = LifeSuper\n${matrix(board, "D", "G")
      .map((row) => row.join(""))
      .join("$")}!`,
  MCell: (board) => `#MCell 4.00\n#L ${drawing(board, ".", "A").replaceAll("\n", "$")}\n`,
  plaintext: (board) => writePlaintext(board, LIFE),
  "plaintext in a fence": (board) => `\`\`\`text\n${drawing(board, ".", "*")}\`\`\`\n`,
  "plaintext under a title": (board) => `My start\n${drawing(board, ".", "O")}`,
  "a drawing with blanks between cells": (board) => table(matrix(board, ".", "X"), " "),
  ...Object.fromEntries(
    [".#", "-+", "_@", "·█", "□■", ".A", ".1", "○●"].map(([dead = "", alive = ""]) => [
      `a drawing in ${dead} and ${alive}`,
      (board: Board) => drawing(board, dead, alive),
    ]),
  ),
  "Life 1.05": (board) => `#Life 1.05\n#P -4 -4\n${drawing(board, ".", "*")}`,
  "Life 1.06": (board) => `#Life 1.06\n${table(pairs(board, -5), " ")}`,
  macrocell,
  apgcode,
  "a link to Catagolue": (board) => `https://catagolue.hatsya.com/object/${apgcode(board)}/b3s23`,
  "x and y": (board) => table([["x", "y"], ...pairs(board)], ","),
  "row and column": (board) => table([["row", "col"], ...pairs(board).map((pair) => pair.reverse())], "\t"),
  "x, y and a state": (board) =>
    table([["x", "y", "alive"], [99, 99, false], ...pairs(board).map((pair) => [...pair, true])], ";"),
  "objects with x and y": (board) => JSON.stringify([...board.cells()], null, 1),
};

const GRIDS: Writers = {
  ...Object.fromEntries(
    [",", ";", "\t", "|", " ", ", ", "", "  "].map((separator) => [
      `a grid with ${JSON.stringify(separator)}`,
      (board: Board) => table(matrix(board), separator),
    ]),
  ),
  "quoted cells": (board) => table(matrix(board, '"0"', '"1"'), ","),
  "numpy's floats": (board) => table(matrix(board, "0.000e+00", "1.000e+00"), " "),
  "decimal commas": (board) => table(matrix(board, "0,0", "1,0"), ";"),
  "TRUE and FALSE": (board) => table(matrix(board, "FALSE", "TRUE"), ","),
  "X and empty cells": (board) => table(matrix(board, "", "X"), ","),
  "a header of names": (board) => table([upTo(board.width).map((x) => `V${x}`), ...matrix(board)], ","),
  "pandas' CSV": (board) => table([["", ...upTo(board.width)], ...indexed(board)], ","),
  "pandas' print": (board) =>
    `${table([["", ...upTo(board.width)], ...indexed(board)], "  ")}\n[9 rows x 9 columns]\n`,
  "an index from 1": (board) => table(indexed(board, 1), "\t"),
  "a title and labels": (board) =>
    `Study 4\n\n${table(
      matrix(board).map((row, y) => [`row ${y}`, ...row]),
      ",",
    )}`,
  "a size line": (board) => `${board.height} ${board.width}\n${table(matrix(board), " ")}`,
  Markdown: (board) =>
    lines([
      `|${" c |".repeat(board.width)}`,
      `|${"---|".repeat(board.width)}`,
      ...nested(board, ["| ", " |"], " | "),
    ]),
  "numpy's print": (board) => `[${nested(board, ["[", "]"], " ").join("\n ")}]`,
  "numpy's repr": (board) => `array([${nested(board, ["[", "]"], ", ").join(",\n")}], dtype=uint8)`,
  "a C array": (board) =>
    `int start[${board.height}][${board.width}] = {\n${nested(board, ["{", "},"], ", ").join("\n")}\n};`,
  MATLAB: (board) => `A = [${nested(board, [], " ").join("; ")}];`,
  "a JSON grid": (board) =>
    JSON.stringify({ name: "mine", grid: matrix(board).map((row) => row.map(Number)) }, null, 1),
  "JSON strings": (board) => JSON.stringify(drawing(board, ".", "#").split("\n").slice(0, -1)),
  "flat JSON": (board) => JSON.stringify({ width: board.width, cells: matrix(board).flat().map(Number) }),
};

const ROWS: Writers = {
  ...Object.fromEntries(
    [" ", ",", ", ", ";", "\n"].map((separator) => [
      `rows with ${JSON.stringify(separator)}`,
      (board: Board) => numbers(board).join(separator),
    ]),
  ),
  "rows in hex": (board) =>
    `{${numbers(board)
      .map((row) => `0x${row.toString(16)}u`)
      .join(", ")}}`,
  "rows in binary": (board) => lines(numbers(board).map((row) => `0b${row.toString(2)}`)),
  "rows as floats": (board) => lines(numbers(board).map((row) => Number(row).toExponential(18))),
  "rows with thousands commas": (board) => lines(grouped(board, "en")),
  "rows with thousands points": (board) => lines(["value", ...grouped(board, "de")]),
  "rows beside an index": (board) => table([["row", "value"], ...numbers(board).entries()], ","),
  "wrapped rows": (board) => table(chunks(numbers(board), 8), " "),
  "rows after their count": (board) => [board.height, ...numbers(board)].join(" "),
  "the node's JSON": (board) => JSON.stringify({ rule: "B3/S23", rows: numbers(board).map(Number) }, null, 2),
};

const of = (kind: Layout["kind"], writers: Writers, more: Partial<Layout> = {}): Layout[] =>
  Object.entries(writers).map(([name, write]) => ({ name, write, kind, ...more }));

const spaced = (board: Board) => table(pairs(board), " ");

export const LAYOUTS: Layout[] = [
  ...of("shape", SHAPES),
  ...of("grid", GRIDS),
  ...of("rows", ROWS),
  ...of(
    "shape",
    { "pairs in an array": (board) => JSON.stringify(pairs(board)) },
    { choices: { layout: "xy" } },
  ),
  ...of(
    "shape",
    { "skipped lines": (board) => `40 40\n7\n#Life 1.06\n${spaced(board)}` },
    { choices: { skipLines: 2 } },
  ),
  ...of(
    "shape",
    {
      pairs: spaced,
      "a size above pairs": (board) => `${board.height} ${board.width}\n${spaced(board)}`,
      "a count above pairs": (board) => `${board.population()}\n${spaced(board)}`,
      "a size and a count above pairs": (board) =>
        `${board.width} ${board.height} ${board.population()}\n${spaced(board)}`,
      "a double-spaced drawing": (board) => drawing(board, ".", "O").replaceAll("\n", "\n\n"),
      "a word above RLE": (board) => `bob\n${runsOf(board).join("")}`,
    },
    { mayBeRefused: true },
  ),
  ...of(
    "rows",
    {
      "rows beside offsets": (board) =>
        table(
          chunks(numbers(board), 8).map((row, n) => [8 * n, ...row]),
          " ",
        ),
    },
    { mayBeRefused: true },
  ),
];
