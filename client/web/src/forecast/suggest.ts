// Finds the cheapest cells that keep a board changing, and among those the ones that do so for longest.
import { Board, type Cell } from "@sdk/life/board";
import { Lanes } from "@sdk/life/lanes";
import { LIFE } from "@sdk/life/rule";
import { fromTheMiddle, isNearLife, mirrored, placed, SHAPES, turned, type Shape } from "../game/shapes";
import { fateOf, lifespanOf, limitFor, WORTHWHILE_GENERATIONS } from "./future";

const LONG_LIVED = [SHAPES["R-pentomino"], SHAPES["Pi-heptomino"], SHAPES["B-heptomino"], SHAPES.Acorn];
/** All of a usual board. On a larger one, shapes are tried only around the middle. */
const MOST_PLACES = 1024;
const MS_FOR_A_PRICE = 1500;
const MS_IN_ALL = 6000;
/** The lanes give only an upper bound of a lifespan, so this many of the best are run again, exactly. */
const FINALISTS = 12;

function orientationsOf(shape: Shape): Shape[] {
  const turns = [shape, turned(shape), turned(turned(shape)), turned(turned(turned(shape)))];
  return [...turns, ...turns.map(mirrored)];
}

/** Lists of choices with one price each, cheapest first. A shape costs only its cells that are not alive yet. */
function* choicesByPrice(board: Board): Generator<Cell[][]> {
  const isDead = ({ x, y }: Cell) => !board.alive(x, y);
  const places = fromTheMiddle(board);
  yield places.filter((cell) => isDead(cell) && isNearLife(board, cell)).map((cell) => [cell]);

  const shapes = LONG_LIVED.flatMap(orientationsOf);
  const choices = places
    .slice(0, board.population() === 0 ? 1 : MOST_PLACES)
    .flatMap((at) => shapes.map((shape) => placed(shape, at, board).filter(isDead)));
  const dearest = Math.max(...shapes.map(({ length }) => length));
  for (let price = 2; price <= dearest; price++) yield choices.filter(({ length }) => length === price);
}

/** The choices that seem to last longest, of those that there was time to try. */
function finalists(board: Board, choices: Cell[][], deadline: number): Cell[][] {
  const [lastStart, limit] = [performance.now() + MS_FOR_A_PRICE, limitFor(board)];
  const [waiting, running] = [choices.values(), new Map<Board, Cell[]>()];
  const empty = new Board(board.width, board.height);
  const lanes = new Lanes(board.width, LIFE, () => {
    const cells = performance.now() < lastStart ? waiting.next().value : undefined;
    if (!cells) return empty;
    const start = board.with(cells);
    running.set(start, cells);
    return start;
  });
  const tried: { cells: Cell[]; settledBy: number }[] = [];
  while (running.size > 0 && performance.now() < deadline) {
    for (const { start, settledBy = limit } of lanes.runRound(limit)) {
      const cells = running.get(start);
      if (cells) tried.push({ cells, settledBy });
      running.delete(start);
    }
  }
  tried.sort((a, b) => b.settledBy - a.settledBy);
  return [...running.values(), ...tried.map(({ cells }) => cells)].slice(0, FINALISTS);
}

/** If nothing is worthwhile, it gives the cells that help most, or none. */
export function suggest(board: Board): Cell[] {
  const deadline = performance.now() + MS_IN_ALL;
  const alone = fateOf(board);
  if (!alone.settled) return [];
  // Any cell that dies at once delays a settled board by a generation or two.
  let best = { cells: [] as Cell[], lifespan: alone.lifespan + 2 };
  for (const choices of choicesByPrice(board)) {
    for (const cells of finalists(board, choices, deadline)) {
      const lifespan = lifespanOf(fateOf(board.with(cells)));
      if (lifespan > best.lifespan) best = { cells, lifespan };
      if (performance.now() > deadline) return best.cells;
    }
    if (best.lifespan >= alone.lifespan + WORTHWHILE_GENERATIONS) break;
  }
  return best.cells;
}
