// What a move that gave life did to the board, and how the board goes on with its cells and without them.
import { boardOf } from "@sdk/ledger/rows";
import type { Life } from "@sdk/ledger/types";
import type { Board } from "@sdk/life/board";
import { LIFE } from "@sdk/life/rule";
import { advance } from "@sdk/life/step";
import { sleep } from "@sdk/timing";
import { cellOf } from "../game/frame";
import { Run } from "./run";

/** A run is given up after this many generations, or on a large board after this many words of cells. */
const MOST_GENERATIONS = 50_000;
const MOST_WORDS = 40_000_000;
const SLICE_MS = 8;

/** The cells that are still where they were put once the move has given its last. */
export const lastCellsOf = ({ revivals }: Life) =>
  revivals.filter(({ generation }) => generation === revivals.at(-1)?.generation).map(cellOf);

export interface Futures {
  /** The board just before the first cell was given life, and just after the last. */
  before: Board;
  after: Board;
  /** Each revival's board, just after it. A move may evolve the board between two of them. */
  stages: { generation: number; board: Board }[];
  /** It starts at the generation of the last revival. */
  withCells: Run;
  /** It starts at the generation of the first revival. */
  without: Run;
  /** The first generation in which the two are the same again. */
  sameFrom?: number;
}

/** It works in short slices, so the page stays responsive. */
export async function findFutures({ rows_before, revivals }: Life, signal?: AbortSignal): Promise<Futures> {
  let sliceEnd = 0;
  async function pauseIfDue() {
    if (performance.now() < sliceEnd) return;
    await sleep(0);
    signal?.throwIfAborted();
    sliceEnd = performance.now() + SLICE_MS;
  }

  const before = boardOf(rows_before);
  let [after, generation] = [before, revivals[0].generation];
  const without = new Run(generation, before);
  const stages = revivals.map((revival) => {
    after = advance(after, LIFE, revival.generation - generation).with([cellOf(revival)]);
    generation = revival.generation;
    return { generation, board: after };
  });
  const withCells = new Run(generation, after);

  const limit = generation + Math.min(MOST_GENERATIONS, Math.floor(MOST_WORDS / before.words.length));
  for (const run of [withCells, without]) {
    while (run.knownTo < limit) {
      run.extend();
      await pauseIfDue();
    }
  }

  // Boards that are the same stay so, and boards that still differ once both repeat always will.
  const isSameAt = (at: number) => withCells.boardAt(at).equals(without.boardAt(at));
  let [low, high] = [generation, Math.max(withCells.cycle?.from ?? limit, without.cycle?.from ?? limit)];
  if (!isSameAt(high)) return { before, after, stages, withCells, without };
  while (low < high) {
    const middle = low + Math.floor((high - low) / 2);
    [low, high] = isSameAt(middle) ? [low, middle] : [middle + 1, high];
    await pauseIfDue();
  }
  return { before, after, stages, withCells, without, sameFrom: high };
}

/** The board with the cells, in any generation from the first revival's on. */
export function boardWithCells({ stages, withCells }: Futures, generation: number): Board {
  const stage = stages.findLast((each) => each.generation <= generation);
  return stage && generation < withCells.first
    ? advance(stage.board, LIFE, generation - stage.generation)
    : withCells.boardAt(generation);
}

/** The last generation in which the real board followed from this move alone. */
export const realUntil = (life: Life) => life.next_revival?.generation ?? life.newest_generation;
