import { sleep } from "@sdk/timing";

export { sleep };

/** Runs an action after a delay. Returns a function that cancels it, as an effect does. */
export function later(milliseconds: number, action: () => unknown): () => void {
  const timer = setTimeout(action, milliseconds);
  return () => clearTimeout(timer);
}

/** Lets the screen respond to a tap before slow work starts. The timer is for hidden pages, which draw no frames. */
export const afterPaint = () =>
  Promise.race([new Promise(requestAnimationFrame), sleep(100)]).then(() => sleep(0));

/** Runs a task at once, and then no more often than the interval. The last request is never dropped. */
export function throttled(intervalMs: number, task: () => unknown): () => void {
  let requests = 0;
  async function drain() {
    let served = 0;
    while (served < requests) {
      served = requests;
      await task();
      await sleep(intervalMs);
    }
  }
  return () => {
    if (requests++ === 0) void drain().finally(() => (requests = 0));
  };
}

const LONGEST_LAP_MS = 2000;

/** Adds up the time between laps. A long gap, as when the network was down, counts as at most two seconds. */
export class Stopwatch {
  #totalMs = 0;
  #lastAt?: number;

  lap(): number {
    const now = performance.now();
    this.#totalMs += Math.min(LONGEST_LAP_MS, now - (this.#lastAt ?? now));
    this.#lastAt = now;
    return this.#totalMs;
  }
}
