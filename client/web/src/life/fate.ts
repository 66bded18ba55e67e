import { count, number } from "../text";
import type { Board, Cell } from "./board";
import type { Rule } from "./rule";
import { advance, step } from "./step";

export interface Cycle {
  settled: true;
  /** The first generation of the cycle. */
  lifespan: number;
  period: number;
  population: number;
  peakPopulation: number;
  /** Set if the whole board comes back displaced before it comes back in place. */
  ship?: { dx: number; dy: number; period: number };
}

export type Fate = Cycle | { settled: false; generations: number };

/** Runs until a board repeats exactly, in constant memory (Brent's algorithm). */
export function findFate(start: Board, rule: Rule, limit: number): Fate {
  let [tortoise, hare, period] = [start, step(start, rule), 1];
  let peakPopulation = start.population();
  for (let power = 1, generations = 1; !tortoise.equals(hare); generations++, period++) {
    peakPopulation = Math.max(peakPopulation, hare.population());
    if (generations >= limit) return { settled: false, generations };
    if (period === power) [tortoise, power, period] = [hare, power * 2, 0];
    hare = step(hare, rule);
  }

  let lifespan = 0;
  for (tortoise = start, hare = advance(start, rule, period); !tortoise.equals(hare); lifespan++) {
    [tortoise, hare] = [step(tortoise, rule), step(hare, rule)];
  }
  const ship = findShip(tortoise, rule, period);
  return { settled: true, lifespan, period, population: tortoise.population(), peakPopulation, ship };
}

/** A shift by half the board or by nothing is a symmetry of an oscillator, and no way to travel. */
function findShip(first: Board, rule: Rule, period: number): Cycle["ship"] {
  const cells = [...first.cells()];
  let board = first;
  for (let generations = 1; generations * 2 < period; generations++) {
    board = step(board, rule);
    if (period % generations !== 0 || board.population() !== cells.length) continue;
    const shift = findShift(cells, board);
    if (shift) return { ...shift, period: generations };
  }
  return undefined;
}

/** The shortest shift around the torus that takes every cell to a live one. */
function findShift(cells: Cell[], board: Board) {
  const { width, height } = board;
  const [anchor = { x: 0, y: 0 }] = cells;
  const shortest = (d: number, side: number) => d - side * Math.round(d / side);
  return [...board.cells()]
    .map(({ x, y }) => ({ dx: shortest(x - anchor.x, width), dy: shortest(y - anchor.y, height) }))
    .sort((a, b) => Math.hypot(a.dx, a.dy) - Math.hypot(b.dx, b.dy))
    .find(({ dx, dy }) =>
      cells.every(({ x, y }) => board.alive((x + dx + width) % width, (y + dy + height) % height)),
    );
}

export function describeFate(fate: Fate): string {
  if (!fate.settled) return `Still changing after ${count(fate.generations, "generation")}.`;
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
