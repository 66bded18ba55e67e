// Numeric grids and row integers. Both are nothing but numbers, so their layout tells them apart.

import { rowsOf } from "../ledger/rows";
import { MAX_SIDE, type Board } from "../life/board";
import { errorAt, hasContent, type Line } from "./lines";
import { Sketch, type Pattern } from "./pattern";
import { tabulate } from "./plaintext";

/** The numbers of one line, or of one inner array. */
interface Group {
  line: Line;
  words: string[];
}

const isCell = (word: string) => /^[01]$/.test(word) || (/[.e]/i.test(word) && [0, 1].includes(Number(word)));

const wordsOf = (text: string): string[] => text.match(/[^,;|[\]()"'\s]+/g) ?? [];

/** Mostly is enough, so that a row's one bad value is named and the row is not taken for a title. */
export function isMostlyNumbers(text: string): boolean {
  const words = wordsOf(text);
  const numbers = words.filter((word) => /^[+-]?\d[\da-fx.+-]*$/i.test(word)).length;
  return numbers === words.length || (numbers >= 2 && 2 * numbers >= words.length);
}

export function readNumbers(first: Line, rest: Line[]): Pattern {
  const groups = [first, ...rest]
    .filter(hasContent)
    .flatMap((line) => line.text.split("]").map((part) => ({ line, words: wordsOf(part) })))
    .filter(({ words }) => words.length > 0);
  const words = groups.flatMap((group) => group.words);
  const [sample] = words;
  if (sample === undefined) throw errorAt(first, "this is not a pattern: it holds no numbers.");

  const isColumn = groups.length > 1 && words.length === groups.length;
  if (
    isColumn &&
    sample.length > 1 &&
    words.every((word) => word.length === sample.length && /^[01]+$/.test(word))
  ) {
    return readGrid(groups.map(({ line, words }) => ({ line, words: Array.from(words.join("")) })));
  }

  const isTable = groups.length > 1 && !isColumn;
  const hasFractions = words.some((word) => word.includes("."));
  if (words.every(isCell) && (isTable || hasFractions)) return readGrid(groups);
  if (isTable && groups.every(({ line }) => /^\S+\s+\S+$/.test(line.text) && !/[,;[]/.test(line.text))) {
    throw errorAt(first, "this looks like Life 1.06. Convert it first: lifeledger run FILE --format rle");
  }
  // A table of fractions, or a full one of single digits, is a grid with a mistake that should be named.
  const isFull = groups.every((group) => group.words.length * groups.length === words.length);
  if (isTable && (hasFractions || (isFull && words.every((word) => word.length === 1))))
    return readGrid(groups);
  return readRows(groups, words.length);
}

function readGrid(rows: Group[]): Pattern {
  const size = { width: rows[0]?.words.length ?? 0, height: rows.length };
  const sketch = new Sketch();
  rows.forEach(({ line, words }, y) => {
    words.forEach((word, x) => {
      if (!isCell(word)) throw errorAt(line, `'${word.slice(0, 40)}' in a numeric grid is neither 0 nor 1.`);
      if (Number(word) === 1) sketch.add(line, x, y);
    });
    if (words.length !== size.width) {
      throw errorAt(
        line,
        `this row of the grid has ${words.length} cells, and those above have ${size.width}.`,
      );
    }
  });
  return { live: sketch.finish(), frame: size, torus: size };
}

function readRows(groups: Group[], side: number): Pattern {
  const sketch = new Sketch();
  let y = 0;
  for (const { line, words } of groups) {
    for (const word of words) {
      if (word.length > MAX_SIDE + 2 || !/^(\d+|0x[\da-f]+|0b[01]+)$/i.test(word)) {
        throw errorAt(
          line,
          `'${word.slice(0, 40)}' is not a row integer: a whole number, in decimal, 0x or 0b.`,
        );
      }
      const bits = BigInt(word).toString(2);
      for (const run of bits.matchAll(/1+/g))
        sketch.add(line, side - bits.length + run.index, y, run[0].length);
      y++;
    }
  }
  const size = { width: side, height: side };
  return { live: sketch.finish(), frame: size, torus: size, rightAligned: true };
}

export const writeGrid = (board: Board) => tabulate(board, "0", "1", " ");

export function writeRows(board: Board): string {
  if (board.width !== board.height)
    throw new Error("Row integers read back as a square board. Save this one as RLE.");
  return `${rowsOf(board).join(" ")}\n`;
}
