import { count, number } from "../text.js";
import { clamp, type Board, type Cell } from "./board.js";
import type { Rule } from "./rule.js";
import { advance, step } from "./step.js";

export interface Cycle {
  settled: true;
  /** The first generation of the cycle. */
  lifespan: number;
  period: number;
  population: number;
  peakPopulation: number;
  /** Set if the whole pattern reappears at another position before it reappears in place. */
  ship?: { dx: number; dy: number; period: number };
}

/** No board has repeated within this many generations. */
export interface Unsettled {
  settled: false;
  generations: number;
  /** Set while the search goes on. */
  isProvisional?: true;
}

export type Fate = Cycle | Unsettled;

/** The default `--max-steps` of `lifeledger fate`, which counts a board's size in 64-bit words. */
export const usualLimit = ({ width, height }: Board) =>
  clamp(Math.floor(10_000_000_000 / (Math.ceil(width / 64) * height)), 100_000, 20_000_000);

/**
 * Runs until a board repeats exactly, in constant memory (Brent's algorithm). A start has settled if its lifespan
 * plus its period is at most the limit. `onProgress` gets rising lower bounds of that sum.
 */
export function findFate(
  start: Board,
  rule: Rule,
  limit: number,
  onProgress?: (generations: number) => void,
): Fate {
  const unsettled: Unsettled = { settled: false, generations: limit };
  let peakPopulation = start.population();
  const settledAt = (first: Board, lifespan: number, period: number): Fate => {
    if (lifespan + period > limit) return unsettled;
    const ship = findShip(first, rule, period);
    return { settled: true, lifespan, period, population: first.population(), peakPopulation, ship };
  };

  // If any board has repeated by generation `keptAt`, the kept board is in the cycle and repeats by twice that.
  let [kept, keptAt] = [start, 0];
  let [twoAgo, oneAgo]: [Board | undefined, Board] = [undefined, start];
  for (let generation = 1; generation <= 2 * limit; generation++) {
    const board = step(oneAgo, rule);
    peakPopulation = Math.max(peakPopulation, board.population());
    // Most starts end with a period of 1 or 2, which shows at once and needs no second pass.
    if (board.equals(oneAgo)) return settledAt(board, generation - 1, 1);
    if (twoAgo?.equals(board)) return settledAt(board, generation - 2, 2);
    if (board.equals(kept)) {
      const period = generation - keptAt;
      return settledAt(...findCycleStart(start, rule, period), period);
    }
    if (generation >= 2 * keptAt && keptAt < limit) onProgress?.(keptAt);
    if (keptAt < limit && generation >= Math.min(limit, 2 * keptAt)) [kept, keptAt] = [board, generation];
    [twoAgo, oneAgo] = [oneAgo, board];
  }
  return unsettled;
}

/** Two copies a period apart first agree where the cycle starts. */
function findCycleStart(start: Board, rule: Rule, period: number): [first: Board, lifespan: number] {
  let [behind, ahead, lifespan] = [start, advance(start, rule, period), 0];
  for (; !behind.equals(ahead); lifespan++) [behind, ahead] = [step(behind, rule), step(ahead, rule)];
  return [behind, lifespan];
}

/** A shift by half the board is only a symmetry of an oscillator, so a ship needs at least three shifts per period. */
function findShip(first: Board, rule: Rule, period: number): Cycle["ship"] {
  const population = first.population();
  let board = first;
  for (let generations = 1; generations * 3 <= period; generations++) {
    board = step(board, rule);
    if (period % generations !== 0 || board.population() !== population) continue;
    const shift = findShift([...first.cells()], board, generations * (rule.neighbours > 8 ? 2 : 1));
    if (shift) return { ...shift, period: generations };
  }
  return undefined;
}

/** The shortest shift around the torus that moves every cell onto a live one. It is at most `reach` cells each way. */
function findShift(cells: Cell[], board: Board, reach: number) {
  const { width, height } = board;
  const [anchor = { x: 0, y: 0 }] = cells;
  const shortest = (d: number, side: number) => d - side * Math.round(d / side);
  const length = ({ dx, dy }: { dx: number; dy: number }) => Math.abs(dx) + Math.abs(dy);
  return [...board.cells()]
    .map(({ x, y }) => ({ dx: shortest(x - anchor.x, width), dy: shortest(y - anchor.y, height) }))
    .filter(({ dx, dy }) => Math.max(Math.abs(dx), Math.abs(dy)) <= reach)
    .sort((a, b) => length(a) - length(b))
    .find(({ dx, dy }) =>
      cells.every(({ x, y }) => board.alive((x + dx + width) % width, (y + dy + height) % height)),
    );
}

export function describeFate(fate: Fate): string {
  if (!fate.settled) {
    const tried = count(fate.generations, "generation");
    return fate.isProvisional
      ? `No repeat in the first ${tried}. Looking further…`
      : `Not settled after ${tried}.`;
  }
  const { lifespan, period, population, ship } = fate;
  const after = count(lifespan, "generation");
  if (population === 0 && period === 1)
    return lifespan === 0 ? "Nothing is alive." : `Dies out after ${after}.`;

  const cells = count(population, "cell");
  let form = period === 1 ? `still life of ${cells}` : `period-${number(period)} oscillator of ${cells}`;
  if (ship)
    form = `ship of ${cells} that moves (${ship.dx}, ${ship.dy}) every ${count(ship.period, "generation")}`;
  return lifespan === 0 ? `A ${form}.` : `Settles after ${after} into a ${form}.`;
}
