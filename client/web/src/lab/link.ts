// A draft as one line of RLE, which fits in a link's fragment and so is never sent to the node.
import type { Board } from "../life/board";
import { LIFE, ruleText, type Rule } from "../life/rule";
import { place } from "../patterns/pattern";
import { readPattern } from "../patterns/read";
import { runsOf } from "../patterns/rle";
import { count, number } from "../text";

export interface Draft {
  board: Board;
  rule: Rule;
}

/** The closing `!` is left off, since chat programs treat it as punctuation. The cell count reveals a truncated link. */
export function encodeDraft({ board, rule }: Draft): string {
  const { width, height } = board;
  const header = `x=${width},y=${height},rule=${ruleText(rule)}:T${width},${height}`;
  return `cells=${board.population()},${header}+${runsOf(board).join("").slice(0, -1)}`;
}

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
