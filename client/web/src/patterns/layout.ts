// Some files can be read in more than one way. Then the reader refuses, and the user says which.
import { errorAt, type Line } from "@sdk/patterns/lines";
import type { Pattern } from "@sdk/patterns/pattern";
import type { Declared } from "@sdk/patterns/rle";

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

export interface Choices {
  layout?: Layout;
  skipLines?: number;
  /** The file's rule is not used, so it need not be supported. */
  hasOwnRule?: boolean;
}

export interface Reading extends Declared {
  layout?: Layout;
  /** The whole file, with the comments above the pattern. */
  file: Line[];
  /** Where `#` draws live cells, a line that starts with one may be a row. */
  isComment: (text: string) => boolean;
  readRule: (line: Line, text: string) => Declared;
}

/** Reads one format, from the pattern's first line on. */
export type Reader = (lines: [Line, ...Line[]], reading: Reading) => Pattern;

/** A layout to choose, or a number of lines to skip. */
export type Remedy = Layout | number;

const advice = (remedy: Remedy) =>
  typeof remedy === "number" ? `Skip lines to ${remedy}` : `Read as to “${LAYOUTS[remedy]}”`;

export const withRemedies = (cause: string, ...remedies: Remedy[]) =>
  remedies.length > 0 ? `${cause}. To choose a reading, set ${remedies.map(advice).join(", or ")}` : cause;

export const doubt = (line: Line, cause: string, ...remedies: Remedy[]) =>
  errorAt(line, withRemedies(cause, ...remedies));
