// Small patterns that a player can put on Infinite.
import { boundsOf, type Board, type Cell, type Size } from "@sdk/life/board";

/** Its cells, counted from its middle, so that it turns in place. */
export type Shape = Cell[];

export function shapeOf(cells: Cell[]): Shape {
  const { x: left = 0, y: top = 0, width = 0, height = 0 } = boundsOf(cells) ?? {};
  return cells.map(({ x, y }) => ({ x: x - left - (width >> 1), y: y - top - (height >> 1) }));
}

/** The side of the smallest square that holds it. */
export function sizeOf(shape: Shape): number {
  const { width = 0, height = 0 } = boundsOf(shape) ?? {};
  return Math.max(width, height);
}

const drawn = (...rows: string[]) =>
  shapeOf(rows.flatMap((row, y) => [...row.matchAll(/O/g)].map(({ index: x }) => ({ x, y }))));

export const SHAPES = {
  Blinker: drawn("OOO"),
  Glider: drawn(".O.", "..O", "OOO"),
  "R-pentomino": drawn(".OO", "OO.", ".O."),
  Acorn: drawn(".O.....", "...O...", "OO..OOO"),
  "Pi-heptomino": drawn("OOO", "O.O", "O.O"),
  "B-heptomino": drawn("O.OO", "OOO.", ".O.."),
  Spaceship: drawn(".O..O", "O....", "O...O", "OOOO."),
};

/** A quarter turn, clockwise. */
export const turned = (shape: Shape): Shape => shape.map(({ x, y }) => ({ x: -y, y: x }));

export const mirrored = (shape: Shape): Shape => shape.map(({ x, y }) => ({ x: -x, y }));

/** The cells of a shape whose middle is at a cell. They wrap around the edges, as the board does. */
export const placed = (shape: Shape, at: Cell, { width, height }: Size): Cell[] =>
  shape.map(({ x, y }) => ({ x: (at.x + x + width) % width, y: (at.y + y + height) % height }));

/** Every cell of a board, from the middle outwards. */
export function fromTheMiddle({ width, height }: Size): Cell[] {
  const distance = ({ x, y }: Cell) => (x - (width >> 1)) ** 2 + (y - (height >> 1)) ** 2;
  return Array.from({ length: width * height }, (_, i) => ({ x: i % width, y: Math.floor(i / width) })).sort(
    (a, b) => distance(a) - distance(b),
  );
}

const NEARBY = [-2, -1, 0, 1, 2];

/** Whether a cell shares a neighbour with a live one. If not, the two cannot affect each other's next step. */
export const isNearLife = (board: Board, { x, y }: Cell) =>
  NEARBY.some((dy) => NEARBY.some((dx) => board.alive(x + dx, y + dy)));

/** A place where a shape touches nothing, and so starts as itself. On a crowded board it is the middle. */
export function clearPlace(board: Board, shape: Shape): Cell {
  const isClear = (at: Cell) => !placed(shape, at, board).some((cell) => isNearLife(board, cell));
  return fromTheMiddle(board).find(isClear) ?? { x: board.width >> 1, y: board.height >> 1 };
}
