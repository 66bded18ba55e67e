// Runs one search at a time, in workers.
import { signal } from "@preact/signals";
import type { Progress } from "@sdk/life/search";
import { HOME } from "../home";
import { throttled } from "../state/timing";
import { notify } from "../state/toasts";
import {
  longerLived,
  ownSlot,
  restoredFind,
  save,
  searches,
  show,
  type SavedSearch,
  type Slot,
} from "./saved-searches";
import type { SearchRequest } from "./search-worker";

/** A better start is saved at once, and the counts this often. */
const SAVE_MS = 2000;

export const running = signal<{ slot: Slot; workers: Worker[] } | undefined>(undefined);

function saveRunning(): void {
  const search = running.value && searches.value[running.value.slot];
  if (search) save(search);
}

const saveSoon = throttled(SAVE_MS, saveRunning);

export function stopSearching(): void {
  saveRunning();
  for (const worker of running.value?.workers ?? []) worker.terminate();
  running.value = undefined;
}

function addProgress(search: SavedSearch, { tried, givenUp, best }: Progress): SavedSearch {
  return {
    ...search,
    tried: search.tried + tried,
    givenUp: search.givenUp + givenUp,
    best: longerLived(search.best, restoredFind(best)),
  };
}

/** Starts or resumes a search. Its starts are drawn afresh, so a resumed search does not go over the same ones. */
export function startSearching(search: SavedSearch): void {
  stopSearching();
  save(search);
  const slot = ownSlot(search.goal);
  const latest = () => searches.value[slot] ?? search;

  function startWorker(): Worker {
    const worker = new Worker(HOME + SEARCH_WORKER_URL);
    const request = () =>
      worker.postMessage({ goal: search.goal, toBeat: latest().best?.lifespan } satisfies SearchRequest);
    worker.onmessage = ({ data }: MessageEvent<Progress>) => {
      show(addProgress(latest(), data));
      request();
      if (data.best) saveRunning();
      else saveSoon();
    };
    worker.onerror = () => {
      stopSearching();
      notify("The search could not run. Check your connection, or reload the page.", "error");
    };
    request();
    return worker;
  }

  // One core is left for the page and for other programs.
  const length = Math.max(1, navigator.hardwareConcurrency - 1);
  running.value = { slot, workers: Array.from({ length }, startWorker) };
}
