import { Board, MAX_SIDE, sizeText, type Cell, type Size } from "../life/board.js";
import { centre, fits, requireFit, stamp } from "../life/edit.js";
import type { Rule } from "../life/rule.js";
import { errorAt, lineAt, type Line } from "./lines.js";

/** The contents of a pattern file, before it is placed on a board. */
export interface Pattern {
  /** The live cells' bounding box and its corner within the frame, unless there are none. */
  live?: { cells: Board; corner: Cell };
  rule?: Rule;
  /** The size in the file's header, or of its grid. */
  frame?: Size;
  /** The board that the file asks for. */
  torus?: Size;
  /** The frame's corner, counted from the torus's centre cell. */
  origin?: Cell;
  /** Only row integers have this. They have no left edge, so they are aligned to the frame's right one. */
  widestRowLine?: number;
  /** Where the pattern ends, if other text may follow. */
  lastLine?: number;
  /** Such as "a 5x5 grid with a header row", for the user to check. */
  readAs: string;
  warnings?: string[];
}

export const tooLarge = (line: Line) =>
  errorAt(line, `the pattern is too large: the limit is ${MAX_SIDE}x${MAX_SIDE}`);

const USUAL_SIZE = { width: 32, height: 32 };
const MARGIN = 32;

/** Collects runs of live cells, and refuses a pattern that is too large before any memory is spent on it. */
export class Sketch {
  readonly #runs: number[] = [];
  #least = { x: Infinity, y: Infinity };
  #most = { x: -Infinity, y: -Infinity };

  add(line: Line, x: number, y: number, length = 1): void {
    this.#least = { x: Math.min(this.#least.x, x), y: Math.min(this.#least.y, y) };
    this.#most = { x: Math.max(this.#most.x, x + length - 1), y: Math.max(this.#most.y, y) };
    const { width, height } = this.#size;
    if (!(Math.max(width, height) <= MAX_SIDE) || !Number.isSafeInteger(x + y + length)) throw tooLarge(line);
    this.#runs.push(x, y, length);
  }

  get #size(): Size {
    return { width: this.#most.x - this.#least.x + 1, height: this.#most.y - this.#least.y + 1 };
  }

  finish(): Pattern["live"] {
    if (this.#runs.length === 0) return undefined;
    const cells = new Board(this.#size.width, this.#size.height);
    for (let at = 0; at < this.#runs.length; at += 3) {
      const [x = 0, y = 0, length = 0] = this.#runs.slice(at, at + 3);
      for (let i = 0; i < length; i++) cells.set(x + i - this.#least.x, y - this.#least.y);
    }
    return { cells, corner: this.#least };
  }
}

export function defaultSize({ torus, live }: Pattern, usual: Size = USUAL_SIZE): Size {
  if (torus) return torus;
  if (!live || fits(live.cells, usual)) return usual;
  const withMargin = (side: number) => Math.min(side + 2 * MARGIN, MAX_SIDE);
  return { width: withMargin(live.cells.width), height: withMargin(live.cells.height) };
}

const fitsAt = (corner: Cell, inner: Size, outer: Size) =>
  corner.x >= 0 &&
  corner.y >= 0 &&
  fits({ width: corner.x + inner.width, height: corner.y + inner.height }, outer);

/** Puts a pattern where the command line would. It is never clipped or wrapped. */
export function place(pattern: Pattern, size = defaultSize(pattern)): Board {
  const board = new Board(size.width, size.height);
  if (!pattern.live) return board;
  const { cells, corner } = pattern.live;
  const { frame, torus, origin } = pattern;
  const from = (base: Cell) => ({ x: base.x + corner.x, y: base.y + corner.y });

  let at = centre(cells, size);
  if (origin && torus && sizeText(torus) === sizeText(size)) {
    at = from({ x: (size.width >> 1) + origin.x, y: (size.height >> 1) + origin.y });
  } else if (pattern.widestRowLine && frame?.height === size.height) {
    const needed = frame.width - corner.x;
    if (needed > size.width) {
      const cause = `this row integer needs ${needed} columns, so the rows are ${needed}x${size.height}`;
      const line = lineAt(pattern.widestRowLine, "");
      throw errorAt(line, `${cause}, but the board is ${sizeText(size)}. If rows are missing, add them`);
    }
    at = from({ x: size.width - frame.width, y: 0 });
  } else if (frame && fits(frame, size) && fitsAt(corner, cells, frame)) {
    at = from(centre(frame, size));
  }

  requireFit(cells, size);
  if (!fitsAt(at, cells, size)) {
    throw new Error(
      `At the position that the file gives, the pattern does not fit its ${sizeText(size)} board.`,
    );
  }
  return stamp(board, cells, at);
}
