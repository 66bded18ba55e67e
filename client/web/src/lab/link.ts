// A draft as one line of RLE, which fits in a link's fragment and so is never sent to the node.
import type { Board } from "@sdk/life/board";
import { ruleText, type Rule } from "@sdk/life/rule";
import { runsOf } from "@sdk/patterns/runs";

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
