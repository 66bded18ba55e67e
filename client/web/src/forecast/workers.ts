// Runs forecasts away from the page's own thread.
import { restoredBoard, type Board } from "@sdk/life/board";
import { HOME } from "../home";
import type { Tasks } from "./forecast-worker";
import type { Future } from "./future";

/** Each task has its own worker, so that a long search holds no forecast up. */
const workers: Partial<Record<keyof Tasks, Worker>> = {};

function inWorker<Task extends keyof Tasks>(task: Task, board: Board): Promise<ReturnType<Tasks[Task]>> {
  const worker = (workers[task] ??= new Worker(HOME + FORECAST_WORKER_URL));
  const [{ port1, port2 }, answered] = [new MessageChannel(), new AbortController()];
  return new Promise<ReturnType<Tasks[Task]>>((resolve, reject) => {
    const fail = () => {
      workers[task] = undefined;
      reject(new Error("The page could not look ahead. Try again, or reload it."));
    };
    worker.addEventListener("error", fail, { signal: answered.signal });
    port1.onmessage = ({ data }: MessageEvent<ReturnType<Tasks[Task]>>) => resolve(data);
    worker.postMessage({ task, board }, [port2]);
  }).finally(() => {
    answered.abort();
    port1.close();
  });
}

export const findSuggestion = (board: Board) => inWorker("suggest", board);

/** Choosing another cell asks again about the same board. */
const futures = new WeakMap<Board, Future>();

export async function findFuture(board: Board): Promise<Future> {
  const known = futures.get(board);
  if (known) return known;
  const { boards, fate } = await inWorker("futureOf", board);
  const future = { boards: boards.map(restoredBoard), fate };
  futures.set(board, future);
  return future;
}
