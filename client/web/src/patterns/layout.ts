// Some tables can be read in more than one way. Then the reader refuses, and the user says which.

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

export const howToChoose = (...layouts: Layout[]) =>
  `set Read as to ${layouts.map((layout) => `“${LAYOUTS[layout]}”`).join(" or ")}`;
