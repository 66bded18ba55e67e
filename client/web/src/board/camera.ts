import { clamp, type Cell, type Size } from "@sdk/life/board";
import type { Viewport } from "./paint";

/** Zoom 1 shows the whole board. `x` and `y` are the point in the middle, as fractions of the board. */
export interface Camera {
  zoom: number;
  x: number;
  y: number;
}

export const WHOLE_BOARD: Camera = { zoom: 1, x: 0.5, y: 0.5 };

const FEWEST_CELLS_ACROSS = 8;

export const closestZoom = (board: Size) =>
  Math.max(1, Math.max(board.width, board.height) / FEWEST_CELLS_ACROSS);

export function viewportOf({ zoom, x, y }: Camera, board: Size, canvas: Size): Viewport {
  const scale = zoom * Math.min(canvas.width / board.width, canvas.height / board.height);
  const offset = (middle: number, extent: number, room: number) =>
    extent <= room ? (room - extent) / 2 : clamp(room / 2 - middle * extent, room - extent, 0);
  return {
    scale,
    left: offset(x, board.width * scale, canvas.width),
    top: offset(y, board.height * scale, canvas.height),
  };
}

/** Zooms by a factor, and brings what was under the pixel `from` to the pixel `to`. */
export function moveCamera(
  camera: Camera,
  board: Size,
  canvas: Size,
  factor: number,
  from: Cell,
  to = from,
): Camera {
  const view = viewportOf(camera, board, canvas);
  const zoom = clamp(camera.zoom * factor, 1, closestZoom(board));
  const scale = (view.scale * zoom) / camera.zoom;
  return {
    zoom,
    x: ((from.x - view.left) / view.scale + (canvas.width / 2 - to.x) / scale) / board.width,
    y: ((from.y - view.top) / view.scale + (canvas.height / 2 - to.y) / scale) / board.height,
  };
}
