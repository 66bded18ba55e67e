// The characters that people draw cells with.

import { errorAt, excerpt, type Line } from "@sdk/patterns/lines";
import { doubt, type Layout } from "./layout";

export const DEAD_MARK = /^[-.·_░□○]$/;
/** Any symbol that has no other meaning in a file can be a live cell. So can a letter or a digit in a drawing. */
export const NO_MARK = /[\s\p{C}\p{M},;:|"'`~!?>()[\]{}\ufffd]/u;

const SAME_MARKS: Record<string, string> = { o: "O", "*": "O", x: "X", "·": "." };

/** Checks that a pattern uses one mark for each state. A third mark is a mistake or a third state. */
export class Legend {
  readonly marks: { live?: string; dead?: string } = {};

  constructor(private readonly layout?: Layout) {}

  isAlive(line: Line, sign: string, alive: boolean): boolean {
    const name = SAME_MARKS[sign] ?? (sign.length > 1 ? sign.toLowerCase() : sign);
    if (this.layout?.startsWith("live-") && /^[XO]$/.test(name))
      alive = (name === "X") === (this.layout === "live-x");
    const state = alive ? "live" : "dead";
    const known = (this.marks[state] ??= name);
    if (known === name) return alive;
    if (/^(XO|OX)$/.test(known + name)) throw doubt(line, "there are both X and O", "live-x", "live-o");
    throw errorAt(
      line,
      `unexpected ${excerpt(sign)}: ${state} cells are ${excerpt(known)} so far. If this line is a note, remove it`,
    );
  }
}
