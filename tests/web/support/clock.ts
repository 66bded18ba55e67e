// Lets a test skip the app's poll intervals and grace periods. Playwright's own clock adds a script to every later
// page load for each jump, which is too slow for tests that jump often.
import type { Page } from "playwright-core";

declare global {
  interface Window {
    isSkippingTime?: boolean;
  }
}

/** Runs in the page before the app. The clock jumps only while no request is open, so it causes no time-out. */
export function installClock(): void {
  const [realNow, realDate, realFetch] = [performance.now.bind(performance), Date.now, fetch.bind(window)];
  const [realSet, realClear] = [window.setTimeout.bind(window), window.clearTimeout.bind(window)];
  const timers = new Map<number, { dueAt: number; fire: () => void }>();
  let [skippedMs, openRequests] = [0, 0];

  function clear(id: number) {
    timers.delete(id);
    realClear(id);
  }
  function set(callback: () => void, delayMs = 0) {
    const fire = () => {
      clear(id);
      callback();
    };
    const id = realSet(fire, delayMs);
    timers.set(id, { dueAt: performance.now() + delayMs, fire });
    return id;
  }
  Object.assign(window, { setTimeout: set, clearTimeout: clear });
  performance.now = () => realNow() + skippedMs;
  Date.now = () => realDate() + skippedMs;
  window.fetch = (...request) => {
    openRequests++;
    return realFetch(...request).finally(() => openRequests--);
  };

  setInterval(() => {
    if (!window.isSkippingTime || openRequests > 0) return;
    skippedMs += 1000;
    for (const [id, { dueAt, fire }] of [...timers]) if (timers.has(id) && dueAt <= performance.now()) fire();
  }, 50);
}

/** Waits for a condition while the page's time passes quickly. The page must not be loaded again meanwhile. */
export async function skippingTime(page: Page, condition: Promise<unknown>): Promise<void> {
  await Promise.all([condition, page.evaluate(() => (window.isSkippingTime = true))]);
  await page.evaluate(() => (window.isSkippingTime = false));
}
