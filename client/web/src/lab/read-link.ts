// Apart from link.ts, because a game's page makes links and should not load the pattern readers.
import { LIFE } from "@sdk/life/rule";
import { place } from "@sdk/patterns/pattern";
import { readPattern } from "../patterns/read";
import { count, number } from "../text";
import type { Draft } from "./link";

/** `isWhole` is false for a link without a cell count: see earlier-releases.ts. */
export function decodeDraft(fragment: string): Draft & { isWhole: boolean } {
  const [, cells, header, runs] =
    /^(?:cells=(\d+),)?(x=.*?)[+ ](.*[ob])!?[.,;)]?$/.exec(decodeURIComponent(fragment)) ?? [];
  if (!header || !runs) throw new Error("It is cut short or damaged.");
  const pattern = readPattern(`${header}\n${runs}!`);
  const board = place(pattern);
  if (cells && Number(cells) !== board.population())
    throw new Error(
      `It is cut short or damaged: it has ${number(board.population())} of its ${count(Number(cells), "live cell")}.`,
    );
  return { board, rule: pattern.rule ?? LIFE, isWhole: cells !== undefined };
}
