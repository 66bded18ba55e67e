import { Board } from "@sdk/life/board";
import { scoreOf, type Score } from "@sdk/life/ending";
import { findFate, usualLimit, type Fate } from "@sdk/life/fate";
import type { Rule } from "@sdk/life/rule";

export interface FateRequest {
  board: Pick<Board, "width" | "height" | "words">;
  rule: Rule;
  /** Asks for a `Score` in place of the fate. */
  score?: Pick<Score, "lifespan">;
}

/** A provisional answer is given after a second or two of work: this many words of cells, or generations. */
const FIRST_WORDS = 4_000_000;
const FIRST_GENERATIONS = 30_000;

const answer = (fate: Fate) => postMessage(fate);

function answerFate(start: Board, rule: Rule): void {
  const first = Math.min(FIRST_GENERATIONS, FIRST_WORDS / start.words.length);
  answer(
    findFate(start, rule, usualLimit(start), (generations) => {
      if (generations >= first) answer({ settled: false, generations, isProvisional: true });
    }),
  );
}

addEventListener("message", ({ data: { board, rule, score } }: MessageEvent<FateRequest>) => {
  const start = new Board(board.width, board.height, board.words);
  if (score) postMessage(scoreOf(start, rule, score.lifespan));
  else answerFate(start, rule);
});
