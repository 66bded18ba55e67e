import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Board, Cell } from "@sdk/life/board";
import { sleep, throttled } from "../state/timing";
import type { Future } from "./future";
import { findFuture } from "./workers";

const PAUSE_MS = 50;
const RETRY_MS = 3000;

export interface Question {
  generation: number;
  board: Board;
  cells?: Cell[];
}

export interface Forecast extends Question {
  alone: Future;
  /** With the cells, if there are any. */
  helped?: Future;
}

/**
 * The latest forecast that is finished. One that has begun is always finished, and only then does the next begin. So
 * on a busy board it may be for a slightly older board, but it arrives.
 */
export function useForecast({ generation, board, cells }: Partial<Question>): Forecast | undefined {
  const [forecast, setForecast] = useState<Forecast>();
  const wanted = useRef<Question>();
  const update = useMemo(
    () =>
      throttled(PAUSE_MS, async () => {
        const question = wanted.current;
        if (!question) return;
        try {
          const alone = await findFuture(question.board);
          const { cells = [] } = question;
          const helped = cells.length > 0 ? await findFuture(question.board.with(cells)) : undefined;
          setForecast({ ...question, alone, helped });
        } catch {
          await sleep(RETRY_MS);
          update();
        }
      }),
    [],
  );
  useEffect(() => {
    wanted.current = board && generation !== undefined ? { generation, board, cells } : undefined;
    update();
    return () => (wanted.current = undefined);
  }, [update, generation, board, cells]);
  return forecast;
}
