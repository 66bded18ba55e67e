// Says what some cells would do, for a player who is about to pay for them.
import { generations } from "../text";
import { lifespanOf, WORTHWHILE_GENERATIONS, type Future } from "./future";

export interface Outcome {
  words: string;
  worth: "worthwhile" | "harmless" | "wasted";
}

const wasted = (words: string): Outcome => ({ words, worth: "wasted" });
const harmless = (words: string): Outcome => ({ words, worth: "harmless" });

export function outcomeOf(alone: Future, { boards, fate }: Future): Outcome {
  const before = lifespanOf(alone.fate);
  const gain = lifespanOf(fate) - before;
  const goneAfter = boards.findIndex((board, i) => alone.boards[i]?.equals(board));
  const isWorthwhile = gain >= WORTHWHILE_GENERATIONS;
  if (goneAfter === 0) return wasted("Changes nothing: these cells are alive already.");
  if (goneAfter > 0 && !isWorthwhile)
    return wasted(`Dies out after ${generations(goneAfter)}, and changes nothing.`);

  const worth = isWorthwhile ? "worthwhile" : "harmless";
  if (!fate.settled)
    return { words: `Keeps the board changing for over ${generations(fate.generations)}.`, worth };
  if (fate.population === 0 && !isWorthwhile)
    return wasted(`The whole board dies out after ${generations(fate.lifespan)}.`);
  if (!alone.fate.settled) return wasted(`Makes the board settle, after ${generations(fate.lifespan)}.`);
  if (gain < 0) return wasted(`Makes the board settle ${generations(-gain)} sooner.`);
  if (gain > 0) {
    const effect =
      before > 0
        ? `Keeps the board changing ${generations(gain)} longer`
        : `Wakes the board for ${generations(gain)}`;
    return { words: `${effect}${fate.population === 0 ? ", and then it dies out" : ""}.`, worth };
  }
  if (before > 0) return harmless("Lives on, but the board settles no later.");
  return harmless(
    fate.period === 1 ? "Lives on, but never changes." : "Lives on, and repeats itself for ever.",
  );
}
