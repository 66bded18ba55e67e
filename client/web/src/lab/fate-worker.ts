import { Board } from "../life/board";
import { findFate } from "../life/fate";
import type { Rule } from "../life/rule";

export interface FateRequest {
  board: Pick<Board, "width" | "height" | "words">;
  rule: Rule;
  limit: number;
}

addEventListener("message", ({ data: { board, rule, limit } }: MessageEvent<FateRequest>) => {
  postMessage(findFate(new Board(board.width, board.height, board.words), rule, limit));
});
