import { useEffect, useState } from "preact/hooks";
import type { Board } from "@sdk/life/board";
import type { Score } from "@sdk/life/ending";
import { describeFate, type Fate } from "@sdk/life/fate";
import type { Rule } from "@sdk/life/rule";
import { HOME } from "../home";
import type { FateRequest } from "./fate-worker";

const SETTLE_MS = 150;
const LIFESPAN_SEARCH_MS = 4000;

/** Starting a worker costs more than most fates do. */
const idleWorkers: Worker[] = [];

/** Finds a board's fate in a worker, once the player has stopped editing. A long search gives provisional answers. */
export function useFate(board: Board, rule: Rule): { fate?: Fate; words: string; hasAnswer: boolean } {
  const [found, setFound] = useState<{ board: Board; rule: Rule; fate?: Fate }>();

  useEffect(() => {
    let worker: Worker | undefined;
    const receive = (fate?: Fate) => {
      if (worker && fate && (fate.settled || !fate.isProvisional)) {
        idleWorkers.push(worker);
        worker = undefined;
      }
      setFound({ board, rule, fate });
    };
    const timer = setTimeout(() => {
      worker = idleWorkers.pop() ?? new Worker(HOME + FATE_WORKER_URL);
      worker.onmessage = ({ data }: MessageEvent<Fate>) => receive(data);
      worker.onerror = () => receive();
      worker.postMessage({ board, rule } satisfies FateRequest);
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      worker?.terminate();
    };
  }, [board, rule]);

  if (found?.board !== board || found.rule !== rule) return { words: "Looking ahead…", hasAnswer: false };
  return {
    fate: found.fate,
    hasAnswer: true,
    words: found.fate ? describeFate(found.fate) : "Its fate could not be worked out.",
  };
}

/** Works out a start's ending in a worker, and its lifespan unless that is given. Undefined if it gives up. */
export function findScore(board: Board, rule: Rule, lifespan?: number): Promise<Score | undefined> {
  const worker = new Worker(HOME + FATE_WORKER_URL);
  return new Promise<Score | undefined>((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<Score>) => resolve(data);
    worker.onerror = () => resolve(undefined);
    worker.postMessage({ board, rule, score: { lifespan } } satisfies FateRequest);
    if (lifespan === undefined) setTimeout(resolve, LIFESPAN_SEARCH_MS);
  }).finally(() => worker.terminate());
}
