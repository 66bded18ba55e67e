import type { Game } from "../ledger/types";
import { count, number } from "../text";

/** A game's score in a few words. */
export function scoreOf({ fate }: Game): string {
  if (!fate) return "Not scored yet";
  if (fate.lifespan === null) return `Still changing after ${count(fate.max_steps, "generation")}`;
  return `Lifespan ${number(fate.lifespan)} · period ${number(fate.period ?? 1)}`;
}
