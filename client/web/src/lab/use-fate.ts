import { useEffect, useState } from "preact/hooks";
import { HOME } from "../home";
import type { Board } from "../life/board";
import { describeFate, type Fate } from "../life/fate";
import type { Rule } from "../life/rule";
import type { FateRequest } from "./fate-worker";

/** Words of cells to step before giving up: a few seconds' work, at any size. */
const EFFORT = 20_000_000;
const MOST_GENERATIONS = 100_000;
const SETTLE_MS = 150;

/** Finds a board's fate in a worker, once the board has stopped changing under the player's hand. */
export function useFate(board: Board, rule: Rule): { fate?: Fate; words: string; done: boolean } {
  const [found, setFound] = useState<{ board: Board; rule: Rule; fate?: Fate }>();

  useEffect(() => {
    let worker: Worker | undefined;
    const finish = (fate?: Fate) => {
      worker?.terminate();
      setFound({ board, rule, fate });
    };
    const timer = setTimeout(() => {
      worker = new Worker(HOME + FATE_WORKER_URL);
      worker.onmessage = ({ data }: MessageEvent<Fate>) => finish(data);
      worker.onerror = () => finish();
      const limit = Math.min(MOST_GENERATIONS, Math.ceil(EFFORT / board.words.length));
      worker.postMessage({ board, rule, limit } satisfies FateRequest);
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      worker?.terminate();
    };
  }, [board, rule]);

  if (found?.board !== board || found.rule !== rule) return { words: "Looking ahead…", done: false };
  return {
    fate: found.fate,
    done: true,
    words: found.fate ? describeFate(found.fate) : "Its fate could not be worked out.",
  };
}
