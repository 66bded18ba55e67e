import { clamp, type Board, type Cell, type Rect, type Size } from "@sdk/life/board";

export const PALETTES = {
  light: {
    ground: "#fffdf8",
    grid: "#ddd6c5",
    trail: "#dcebe3",
    alive: "#0d5c54",
    born: "#17927f",
    revived: "#e2552b",
    chosen: "#7048e8",
  },
  dark: {
    ground: "#0f181a",
    grid: "#26363a",
    trail: "#173230",
    alive: "#3fc9a4",
    born: "#9af2d5",
    revived: "#ff8a5c",
    chosen: "#b9a2ff",
  },
};

type Palette = typeof PALETTES.light;
type Context = CanvasRenderingContext2D;

export interface Scene {
  board: Board;
  /** If the previous board is given, new cells are brighter and cells that died leave a trace. */
  previous?: Board;
  revived?: Cell[];
  chosen?: Cell[];
  selection?: Rect;
  cursor?: Cell;
}

/** Cell (x, y) has its corner at pixel `left + x * scale`, `top + y * scale`. */
export interface Viewport {
  scale: number;
  left: number;
  top: number;
}

/** Below this many pixels per cell, rounded shapes cannot be seen and are too slow to draw. */
const MIN_SHAPE_SCALE = 5;

export function paint(context: Context, scene: Scene, view: Viewport, palette: Palette): void {
  const { scale, left, top } = view;
  const { board, selection, cursor } = scene;
  const pixelsOf = ({ x, y, width, height }: Rect) =>
    [left + x * scale, top + y * scale, width * scale, height * scale] as const;
  const one = (cell: Cell) => ({ ...cell, width: 1, height: 1 });

  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  context.fillStyle = palette.ground;
  context.fillRect(...pixelsOf(board.rect));

  const fillCells = (cells: Cell[], colour: string) => {
    context.fillStyle = colour;
    for (const cell of cells) {
      const [x, y] = pixelsOf(one(cell));
      if (scale < MIN_SHAPE_SCALE) {
        context.fillRect(x, y, Math.max(scale, 2), Math.max(scale, 2));
      } else {
        const gap = Math.max(0.5, scale * 0.06);
        context.beginPath();
        context.roundRect(x + gap, y + gap, scale - 2 * gap, scale - 2 * gap, scale * 0.24);
        context.fill();
      }
    }
  };

  if (scale < MIN_SHAPE_SCALE) {
    paintPixels(context, board, view, palette);
  } else {
    const visible = visibleCells(board, view, context.canvas);
    paintDots(context, visible, view, palette);
    const cells = sortCells(scene, visible);
    for (const kind of ["trail", "alive", "born"] as const) fillCells(cells[kind], palette[kind]);
  }
  fillCells(scene.revived ?? [], palette.revived);
  fillCells(scene.chosen ?? [], palette.chosen);

  context.strokeStyle = palette.chosen;
  context.lineWidth = 1.5 * devicePixelRatio;
  if (cursor) context.strokeRect(...pixelsOf(one(cursor)));
  if (selection) {
    context.fillStyle = `${palette.chosen}22`;
    context.fillRect(...pixelsOf(selection));
    context.strokeRect(...pixelsOf(selection));
  }
}

function visibleCells(board: Board, { scale, left, top }: Viewport, canvas: Size): Rect {
  const x = clamp(Math.floor(-left / scale), 0, board.width);
  const y = clamp(Math.floor(-top / scale), 0, board.height);
  const width = clamp(Math.ceil((canvas.width - left) / scale), 0, board.width) - x;
  const height = clamp(Math.ceil((canvas.height - top) / scale), 0, board.height) - y;
  return { x, y, width, height };
}

/** Puts a dot in every cell, by drawing a line along each row and covering it between the columns. */
function paintDots(context: Context, { x, y, width, height }: Rect, view: Viewport, palette: Palette): void {
  const dot = Math.max(1, Math.round(view.scale / 11));
  const dotAt = (origin: number, cell: number) => Math.round(origin + (cell + 0.5) * view.scale - dot / 2);
  const [left, right] = [dotAt(view.left, x), dotAt(view.left, x + width - 1) + dot];
  const [top, bottom] = [dotAt(view.top, y), dotAt(view.top, y + height - 1) + dot];
  context.fillStyle = palette.grid;
  for (let row = y; row < y + height; row++) context.fillRect(left, dotAt(view.top, row), right - left, dot);
  context.fillStyle = palette.ground;
  for (let column = x + 1; column < x + width; column++) {
    const from = dotAt(view.left, column - 1) + dot;
    context.fillRect(from, top, dotAt(view.left, column) - from, bottom - top);
  }
}

function sortCells({ board, previous }: Scene, visible: Rect) {
  const cells = { trail: [] as Cell[], alive: [] as Cell[], born: [] as Cell[] };
  for (let y = visible.y; y < visible.y + visible.height; y++) {
    for (let x = visible.x; x < visible.x + visible.width; x++) {
      const wasAlive = (previous ?? board).alive(x, y);
      if (board.alive(x, y)) cells[wasAlive ? "alive" : "born"].push({ x, y });
      else if (wasAlive) cells.trail.push({ x, y });
    }
  }
  return cells;
}

export const channelsOf = (colour: string) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** Draws one pixel per cell and scales the image. If cells are smaller than pixels, a block of cells shares one. */
function paintPixels(context: Context, board: Board, view: Viewport, palette: Palette): void {
  const visible = visibleCells(board, view, context.canvas);
  const block = Math.min(32, 2 ** Math.max(0, Math.ceil(-Math.log2(view.scale))));
  const firstColumn = visible.x - (visible.x % block);
  const [right, bottom] = [visible.x + visible.width, visible.y + visible.height];
  const [width, height] = [Math.ceil((right - firstColumn) / block), Math.ceil(visible.height / block)];
  if (width <= 0 || height <= 0) return;

  const image = new ImageData(width, height);
  const pixels = new Int32Array(image.data.buffer);
  const [ink = 0] = new Int32Array(Uint8Array.of(...channelsOf(palette.alive), 255).buffer);
  const blockMask = -1 >>> (32 - block);
  for (let y = visible.y; y < bottom; y++) {
    let at = Math.floor((y - visible.y) / block) * width;
    for (let x = firstColumn; x < right; x += block, at++) {
      if (((board.words[y * board.stride + (x >> 5)] ?? 0) >>> x) & blockMask) pixels[at] = ink;
    }
  }

  const bitmap = Object.assign(document.createElement("canvas"), { width, height });
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
  const { scale, left, top } = view;
  context.imageSmoothingEnabled = scale * block < 2;
  const [x, y, side] = [left + firstColumn * scale, top + visible.y * scale, block * scale];
  context.drawImage(bitmap, x, y, width * side, height * side);
}
