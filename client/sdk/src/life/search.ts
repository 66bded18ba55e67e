// Looks for the start that lives longest, a slice of time after another.
import type { Board } from "./board.js";
import { contestLimit } from "./contest.js";
import { findFate } from "./fate.js";
import { Lanes } from "./lanes.js";
import type { Rule } from "./rule.js";
import { editsOf, randomStart } from "./starts.js";

/**
 * A start is given up after this many generations, or that many times the best lifespan if that is more. Otherwise
 * a few starts that never settle would take all of the time.
 */
const LEAST_PATIENCE = 10_000;
const PATIENCE_IN_LIFESPANS = 8;
/** The drawing is run for longer, since all else is compared with it, but not for so long that the search seems stuck. */
const DRAWING_PATIENCE = 100_000;
const MOST_FINGERPRINTS = 10_000;

export interface Goal {
  side: number;
  /** One that suits the ledger. */
  rule: Rule;
  maxCells?: number;
  /** If this is given, the starts are small edits of it. It has the goal's size, fits its class and is not empty. */
  drawing?: Board;
}

export interface Find {
  board: Board;
  lifespan: number;
}

export interface Progress {
  tried: number;
  /** How many of those had not settled when they were given up. */
  givenUp: number;
  best?: Find;
}

export class Search {
  readonly #lanes: Lanes;
  readonly #fingerprints = new Set<number>();
  #triedDrawing = false;

  constructor(readonly goal: Goal) {
    const { side, rule, maxCells, drawing } = goal;
    this.#lanes = new Lanes(
      side,
      rule,
      drawing ? editsOf(drawing, maxCells) : () => randomStart(side, maxCells),
    );
  }

  /**
   * Searches until the time is up, or until a start outlives `toBeat`. Returns what this call did. While there is no
   * lifespan to beat, the drawing itself is tried first, so that no worse edit is taken for an improvement.
   */
  run(milliseconds: number, toBeat = -1): Progress {
    const { drawing, rule } = this.goal;
    const progress: Progress = { tried: 0, givenUp: 0 };
    const consider = (board: Board, limit = contestLimit(board)) => {
      const fate = findFate(board, rule, limit);
      if (!fate.settled || fate.lifespan <= toBeat) return;
      progress.best = { board, lifespan: fate.lifespan };
      toBeat = fate.lifespan;
    };
    if (drawing && toBeat < 0 && !this.#triedDrawing) consider(drawing, DRAWING_PATIENCE);
    this.#triedDrawing = true;

    const patience = Math.max(LEAST_PATIENCE, PATIENCE_IN_LIFESPANS * toBeat);
    const deadline = performance.now() + milliseconds;
    do {
      for (const { start, settledBy, fingerprint } of this.#lanes.runRound(patience, toBeat)) {
        progress.tried++;
        if (settledBy === undefined) progress.givenUp++;
        // The lanes give only an upper bound of the lifespan.
        else if (settledBy > toBeat && this.#isNew(fingerprint)) consider(start);
      }
    } while (!progress.best && performance.now() < deadline);
    return progress;
  }

  /** Many edits of a drawing soon run just as it does. Finding the exact lifespan of each would take most of the time. */
  #isNew(fingerprint?: number): boolean {
    if (fingerprint === undefined) return true;
    if (this.#fingerprints.has(fingerprint)) return false;
    if (this.#fingerprints.size === MOST_FINGERPRINTS) this.#fingerprints.clear();
    this.#fingerprints.add(fingerprint);
    return true;
  }
}
