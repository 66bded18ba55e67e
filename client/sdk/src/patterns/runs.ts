import type { Board } from "../life/board.js";

/** The cells alone, as RLE's runs, such as `2o` and `3$`. */
export function runsOf(board: Board): string[] {
  const runs: { mark: string; length: number }[] = [];
  const add = (mark: string, length: number) => {
    const last = runs.at(-1);
    if (last?.mark === mark) last.length += length;
    else if (length > 0) runs.push({ mark, length });
  };
  let pen = { x: 0, y: 0 };
  for (const { x, y } of board.cells()) {
    add("$", y - pen.y);
    add("b", y === pen.y ? x - pen.x : x);
    add("o", 1);
    pen = { x: x + 1, y };
  }
  return [
    ...runs.map(({ mark, length }) => (length > 1 ? `${length}${mark}` : mark)),
    runs.length > 0 ? "!" : "b!",
  ];
}
