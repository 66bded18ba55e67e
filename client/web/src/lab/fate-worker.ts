import { Board } from "../life/board";
import { findFate, usualLimit, type Fate } from "../life/fate";
import type { Rule } from "../life/rule";

export interface FateRequest {
  board: Pick<Board, "width" | "height" | "words">;
  rule: Rule;
}

/** A provisional answer is given after a second or two of work: this many words of cells, or generations. */
const FIRST_WORDS = 4_000_000;
const FIRST_GENERATIONS = 30_000;

const answer = (fate: Fate) => postMessage(fate);

addEventListener("message", ({ data: { board, rule } }: MessageEvent<FateRequest>) => {
  const start = new Board(board.width, board.height, board.words);
  const first = Math.min(FIRST_GENERATIONS, FIRST_WORDS / start.words.length);
  answer(
    findFate(start, rule, usualLimit(start), (generations) => {
      if (generations >= first) answer({ settled: false, generations, isProvisional: true });
    }),
  );
});
