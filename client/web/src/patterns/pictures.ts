import { GIFEncoder } from "gifenc";
import type { Board } from "@sdk/life/board";
import type { Rule } from "@sdk/life/rule";
import { step } from "@sdk/life/step";
import { channelsOf, paint, PALETTES } from "../board/paint";
import { sleep } from "../state/timing";

const MAX_PICTURE_SIDE = 4096;
const GIF_FRAME_MS = 80;

/** Whole pixels a cell, to make a picture about as wide as asked. */
function scaleFor(board: Board, pixels: number): number {
  const side = Math.max(board.width, board.height);
  if (side > MAX_PICTURE_SIDE) throw new Error(`A picture shows at most ${MAX_PICTURE_SIDE} cells a side.`);
  return Math.max(1, Math.floor(pixels / side));
}

export async function toPng(board: Board): Promise<Blob> {
  const scale = scaleFor(board, 1024);
  const canvas = Object.assign(document.createElement("canvas"), {
    width: board.width * scale,
    height: board.height * scale,
  });
  const context = canvas.getContext("2d");
  if (context) paint(context, { board }, { scale, left: 0, top: 0 }, PALETTES.dark);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!context || !png) throw new Error("The browser could not draw the picture.");
  return png;
}

export async function toGif(board: Board, rule: Rule, frames: number): Promise<Uint8Array<ArrayBuffer>> {
  const scale = scaleFor(board, 480);
  const [width, height] = [board.width * scale, board.height * scale];
  const ink = scale > 4 ? scale - 1 : scale;
  const palette = [PALETTES.dark.ground, PALETTES.dark.alive].map(channelsOf);
  const gif = GIFEncoder();

  for (let frame = 0; frame < frames; frame++, board = step(board, rule)) {
    const pixels = new Uint8Array(width * height);
    for (const { x, y } of board.cells()) {
      for (let row = y * scale; row < y * scale + ink; row++) {
        pixels.fill(1, row * width + x * scale, row * width + x * scale + ink);
      }
    }
    gif.writeFrame(pixels, width, height, { palette, delay: GIF_FRAME_MS });
    await sleep(0); // Lets the page answer between frames.
  }
  gif.finish();
  return gif.bytes();
}
