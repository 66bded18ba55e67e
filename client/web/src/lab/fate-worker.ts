import { Board } from "../life/board";
import { contestLimit } from "../life/contest";
import { endingHash } from "../life/ending";
import { findFate, usualLimit, type Fate } from "../life/fate";
import type { Rule } from "../life/rule";

export interface FateRequest {
  board: Pick<Board, "width" | "height" | "words">;
  rule: Rule;
  /** Asks for a `Score` in place of the fate. */
  score?: Pick<Score, "lifespan">;
}

/** What the node needs to appraise a start. It is empty if the start does not settle in time to be ranked. */
export interface Score {
  lifespan?: number;
  ending?: string;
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

function scoreOf(start: Board, rule: Rule, lifespan?: number): Score {
  if (lifespan !== undefined) return { lifespan, ending: endingHash(start, rule, lifespan) };
  const fate = findFate(start, rule, contestLimit(start));
  return fate.settled ? scoreOf(start, rule, fate.lifespan) : {};
}

addEventListener("message", ({ data: { board, rule, score } }: MessageEvent<FateRequest>) => {
  const start = new Board(board.width, board.height, board.words);
  if (score) postMessage(scoreOf(start, rule, score.lifespan));
  else answerFate(start, rule);
});
