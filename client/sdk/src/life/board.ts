export const MAX_SIDE = 16384;

export interface Cell {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rect = Cell & Size;

export const sameCell = (a: Cell, b: Cell) => a.x === b.x && a.y === b.y;

export const contains = (rect: Rect, { x, y }: Cell) =>
  x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;

export const sizeText = ({ width, height }: Size) => `${width}x${height}`;

export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));

function wrapped(at: number, side: number): number {
  if (at >>> 0 === at && at < side) return at;
  if (Number.isSafeInteger(at)) return ((at % side) + side) % side;
  throw new TypeError(`A cell is { x, y }, with whole numbers, and not ${at}.`);
}

/**
 * A torus with one bit per cell: column x is bit `x % 32` of word `x / 32` of its row. Spare bits are zero. Only
 * the code that creates a board calls `set`. After that it never changes, so boards can be compared by identity.
 */
export class Board {
  readonly stride: number;
  readonly words: Int32Array;

  constructor(
    readonly width: number,
    readonly height: number,
    words?: Int32Array,
  ) {
    if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE)) {
      throw new Error(`A board is 1 to ${MAX_SIDE} cells a side, so it cannot be ${width}x${height}.`);
    }
    this.stride = Math.ceil(width / 32);
    this.words = words ?? new Int32Array(this.stride * height);
  }

  get rect(): Rect {
    return { x: 0, y: 0, width: this.width, height: this.height };
  }

  /** The edges wrap, so -1 is the last column or row. */
  alive(x: number, y: number): boolean {
    x = wrapped(x, this.width);
    y = wrapped(y, this.height);
    return ((this.words[y * this.stride + (x >> 5)] ?? 0) & (1 << x)) !== 0;
  }

  set(x: number, y: number, alive = true): void {
    const at = y * this.stride + (x >> 5);
    const word = this.words[at] ?? 0;
    this.words[at] = alive ? word | (1 << x) : word & ~(1 << x);
  }

  clone(): Board {
    return new Board(this.width, this.height, this.words.slice());
  }

  /** A copy in which these cells are alive, or dead. The edges wrap. */
  with(cells: Iterable<Cell>, alive = true): Board {
    const board = this.clone();
    for (const { x, y } of cells) board.set(wrapped(x, this.width), wrapped(y, this.height), alive);
    return board;
  }

  population(): number {
    let total = 0;
    for (let word of this.words) {
      word -= (word >>> 1) & 0x55555555;
      word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
      total += Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    return total;
  }

  equals(other: Board): boolean {
    return (
      this.width === other.width &&
      this.height === other.height &&
      this.words.every((word, at) => word === other.words[at])
    );
  }

  /** The live cells, in reading order. */
  *cells(): Generator<Cell, void> {
    for (let at = 0; at < this.words.length; at++) {
      for (let word = this.words[at] ?? 0; word !== 0; word &= word - 1) {
        yield { x: (at % this.stride) * 32 + 31 - Math.clz32(word & -word), y: Math.floor(at / this.stride) };
      }
    }
  }
}

/** Restores a board that was stored or sent to a worker, and so has lost its methods. */
export const restoredBoard = ({ width, height, words }: Pick<Board, "width" | "height" | "words">) =>
  new Board(width, height, words);

/** The smallest rectangle around some cells, if there are any. */
export function boundsOf(cells: Iterable<Cell>): Rect | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of cells) {
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
  }
  return left > right ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}
