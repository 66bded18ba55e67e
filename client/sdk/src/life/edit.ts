import { Board, boundsOf, sizeText, type Cell, type Rect, type Size } from "./board.js";

/** The cells on a straight line, both ends included, so that a quick stroke leaves no gaps. */
export function line(from: Cell, to: Cell): Cell[] {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
  return Array.from({ length: steps + 1 }, (_, i) => ({
    x: Math.round(from.x + ((to.x - from.x) * i) / steps),
    y: Math.round(from.y + ((to.y - from.y) * i) / steps),
  }));
}

export function fill(board: Board, rect: Rect, alive: (x: number, y: number) => boolean): Board {
  const filled = board.clone();
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    for (let x = rect.x; x < rect.x + rect.width; x++) filled.set(x, y, alive(x, y));
  }
  return filled;
}

export function crop(board: Board, rect: Rect): Board {
  const piece = new Board(rect.width, rect.height);
  return fill(piece, piece.rect, (x, y) => board.alive(rect.x + x, rect.y + y));
}

/** Adds a piece's live cells. Requires it to lie within the board. */
export function stamp(board: Board, piece: Board, corner: Cell): Board {
  const stamped = board.clone();
  for (const { x, y } of piece.cells()) stamped.set(corner.x + x, corner.y + y);
  return stamped;
}

function remap(board: Board, { width, height }: Size, move: (cell: Cell) => [number, number]): Board {
  const moved = new Board(width, height);
  for (const cell of board.cells()) moved.set(...move(cell));
  return moved;
}

export const rotateClockwise = (board: Board) =>
  remap(board, { width: board.height, height: board.width }, ({ x, y }) => [board.height - 1 - y, x]);

export const flipAcross = (board: Board) => remap(board, board, ({ x, y }) => [board.width - 1 - x, y]);

export const flipDown = (board: Board) => remap(board, board, ({ x, y }) => [x, board.height - 1 - y]);

export const fits = (inner: Size, outer: Size) => inner.width <= outer.width && inner.height <= outer.height;

export function requireFit(pattern: Size, board: Size): void {
  if (fits(pattern, board)) return;
  throw new Error(`The pattern is ${sizeText(pattern)}, which does not fit a ${sizeText(board)} board.`);
}

/** Where a frame's corner goes to be centred, as Golly does it. */
export const centre = (frame: Size, board: Size): Cell => ({
  x: Math.floor(board.width / 2) - Math.floor(frame.width / 2),
  y: Math.floor(board.height / 2) - Math.floor(frame.height / 2),
});

/** The same pattern on a board of another size. It is never clipped. */
export function resize(board: Board, size: Size): Board {
  const resized = new Board(size.width, size.height);
  const frame = fits(board, size) ? board.rect : boundsOf(board.cells());
  if (!frame) return resized;
  requireFit(frame, size);
  return stamp(resized, crop(board, frame), centre(frame, size));
}
