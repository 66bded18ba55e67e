// Says what some cells would do, for a player who is about to pay for them.
import { count } from "../text";
import { lifespanOf, WORTHWHILE_GENERATIONS, type Future } from "./future";

export interface Outcome {
  words: string;
  isWorthwhile: boolean;
}

const generations = (n: number) => count(n, "generation");

function describe(alone: Future, helped: Future): string {
  const { fate } = helped;
  const goneAfter = helped.boards.findIndex((board, i) => alone.boards[i]?.equals(board));
  if (goneAfter === 0) return "Changes nothing: these cells are alive already.";
  if (goneAfter > 0) return `Dies out after ${generations(goneAfter)}, and changes nothing.`;
  if (!fate.settled) return `Keeps the board changing for over ${generations(fate.generations)}.`;
  const before = lifespanOf(alone.fate);
  const gain = fate.lifespan - before;
  if (fate.population === 0) return `The whole board dies out after ${generations(fate.lifespan)}.`;
  if (!alone.fate.settled) return `Makes the board settle, after ${generations(fate.lifespan)}.`;
  if (gain < 0) return `Makes the board settle ${generations(-gain)} sooner.`;
  if (gain > 0 && before > 0) return `Keeps the board changing ${generations(gain)} longer.`;
  if (gain > 0) return `Wakes the board for ${generations(gain)}.`;
  if (before > 0) return "Lives on, but the board settles no later.";
  return fate.period === 1 ? "Lives on, but never changes." : "Lives on, and repeats itself for ever.";
}

export const outcomeOf = (alone: Future, helped: Future): Outcome => ({
  words: describe(alone, helped),
  isWorthwhile:
    !helped.fate.settled || helped.fate.lifespan - lifespanOf(alone.fate) >= WORTHWHILE_GENERATIONS,
});
