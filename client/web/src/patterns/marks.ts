// The characters that people draw cells with.

import { errorAt, excerpt, type Line } from "@sdk/patterns/lines";
import { howToChoose, type Layout } from "./layout";

export interface Mark {
  /** Equivalent characters, such as O, o and *, have the same name. */
  name: string;
  alive: boolean;
}

const marksOf = (alive: boolean, families: string[]) =>
  families.flatMap((signs) => Array.from(signs, (sign) => [sign, { name: signs.charAt(0), alive }] as const));

export const MARKS = new Map([
  ...marksOf(true, ["Oo*", "Xx", "#", "@", "█", "■", "●"]),
  ...marksOf(false, [".·", "-", "_", "░", "□", "○"]),
]);

/** Counts the marks. Returns 0 if the text has anything else. */
export const countMarks = (text: string) =>
  Array.from(text).every((sign) => MARKS.has(sign)) ? text.length : 0;

const isXOrO = (name: string) => name === "X" || name === "O";

/**
 * Checks that a pattern uses one mark for live cells and one for dead ones. A third mark is a mistake or a
 * third state.
 */
export class Legend {
  readonly #names: { live?: string; dead?: string } = {};

  constructor(private readonly layout?: Layout) {}

  get liveMark(): string | undefined {
    return this.#names.live;
  }

  isAlive(line: Line, { name, alive }: Mark): boolean {
    if (this.layout?.startsWith("live-") && isXOrO(name))
      alive = (name === "X") === (this.layout === "live-x");
    const state = alive ? "live" : "dead";
    const known = (this.#names[state] ??= name);
    if (known === name) return alive;
    throw errorAt(
      line,
      isXOrO(known) && isXOrO(name)
        ? `there are both X and O, and either may be the live cell; ${howToChoose("live-x", "live-o")}`
        : `unexpected ${excerpt(name)}: ${state} cells are ${excerpt(known)} so far`,
    );
  }
}
