// Some tables can be read in more than one way. Then the reader refuses, and the user says which.
import type { Line } from "@sdk/patterns/lines";
import type { Pattern } from "@sdk/patterns/pattern";

export const LAYOUTS = {
  grid: "A grid of cells",
  rows: "Row integers",
  column: "One row integer a line",
  xy: "Cells as x, y",
  yx: "Cells as row, column",
  "live-x": "X alive, O dead",
  "live-o": "O alive, X dead",
};

export type Layout = keyof typeof LAYOUTS;

export interface Reading {
  /** The layout that the user chose. */
  layout?: Layout;
  /** See `isComment`. */
  hashIsAlive?: boolean;
  /** A comment above the pattern names LifeHistory. */
  history?: boolean;
}

/** Reads one format, from the pattern's first line on. */
export type Reader = (lines: [Line, ...Line[]], reading: Reading) => Pattern;

export const howToChoose = (...layouts: Layout[]) =>
  `set Read as to ${layouts.map((layout) => `“${LAYOUTS[layout]}”`).join(" or ")}`;
