// Answers each request with the progress of one slice of a search.
import { restoredBoard } from "@sdk/life/board";
import { Search, type Goal } from "@sdk/life/search";

export interface SearchRequest {
  /** The same in each request to one worker. */
  goal: Goal;
  /** The best lifespan that any worker has found. */
  toBeat?: number;
}

const SLICE_MS = 250;

let search: Search | undefined;

addEventListener("message", ({ data: { goal, toBeat } }: MessageEvent<SearchRequest>) => {
  search ??= new Search({ ...goal, drawing: goal.drawing && restoredBoard(goal.drawing) });
  postMessage(search.run(SLICE_MS, toBeat));
});
