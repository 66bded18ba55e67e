// How the app holds up, with Chromium's CPU slowed four times. See docs/performance.md.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import type { Game } from "@sdk/ledger/types";
import { Bot } from "./support/bot";
import { button, holds, pointAt, press, scenario, type Stage } from "./support/browser";
import { evolves, spawnOf } from "./support/node";
import { slowLinkTo } from "./support/slow-link";

const ROUNDS = 5;
const OPTIONS = { flags: ["--spawn-cost", "0"] };
const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2 };

function report(what: string, milliseconds: number[]): void {
  const at = (share: number) =>
    Math.round(milliseconds.sort((a, b) => a - b)[Math.floor(share * (milliseconds.length - 1))] ?? NaN);
  console.log(`${what}: median ${at(0.5)} ms, p95 ${at(0.95)}, worst ${at(1)}, of ${milliseconds.length}`);
}

/** A page that has loaded nothing of the app yet. */
async function slowPhone({ open }: Stage, where: Parameters<Stage["open"]>[1] = {}, rate = 4): Promise<Page> {
  const page = await open("about:blank", { device: PHONE, ...where });
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate });
  return page;
}

const shown = (page: Page, selector: string) =>
  page.waitForFunction((wanted) => document.querySelector(wanted) !== null, selector, { polling: 20 });

async function timed(task: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await task();
  return performance.now() - began;
}

/** The browser's own measure of each tap, from the input to the next frame. It reports none under 16 ms. */
function recordTaps(): void {
  const taps = new Map<number, number>();
  Object.assign(window, { taps });
  new PerformanceObserver((list) => {
    for (const { interactionId: id, duration } of list.getEntries() as (PerformanceEntry & {
      interactionId: number;
    })[])
      if (id) taps.set(id, Math.max(duration, taps.get(id) ?? 0));
  }).observe({ type: "event", durationThreshold: 16 } as PerformanceObserverInit);
}

scenario("a bot makes 1,000 moves a second", OPTIONS, async (stage) => {
  const { node } = stage;
  const [page, bot, TAPS] = [await slowPhone(stage), new Bot(node), 40];
  await page.addInitScript(recordTaps);
  await page.goto("/");
  const lags: number[] = [];
  const began = performance.now();
  await bot.busyWhile(
    1000,
    () => evolves(1),
    async () => {
      await press(page, "Evolve");
      await holds(page, "1 token");
      const evolve = await button(page, "Evolve").boundingBox();
      assert.ok(evolve);
      const cell = await pointAt(page, 1, 1);
      for (const [what, [x, y]] of Object.entries({
        Evolve: [evolve.x + 20, evolve.y + 10] as const,
        "a cell": cell,
      })) {
        await page.evaluate("taps.clear()");
        for (let tap = 0; tap < TAPS; tap++) {
          await page.mouse.click(x, y);
          await page.waitForTimeout(400);
          const onScreen = Number(
            (await page.evaluate(() => document.querySelector(".caption h2")?.textContent))?.replace(
              /\D/g,
              "",
            ),
          );
          // A generation is a millisecond.
          lags.push((await node.get<Game>("/v1/games/infinite")).generation - onScreen);
        }
        const slow = await page.evaluate<number[]>("[...taps.values()]");
        report(`A tap on ${what}`, [...slow, ...Array<number>(Math.max(0, TAPS - slow.length)).fill(16)]);
      }
    },
  );
  report("The board is behind by", lags);
  console.log(`The bot made ${Math.round((1000 * bot.moves) / (performance.now() - began))} moves a second`);
  assert.equal(await page.locator(".alarm").count(), 0);
});

// Chromium slows a window by keeping a core busy, so ten slowed ones starve a small machine.
for (const slowed of [1, 4])
  scenario(`ten windows are open, each slowed ${slowed} times`, OPTIONS, async (stage) => {
    const windows: Page[] = [];
    while (windows.length < 10) {
      windows.push(await slowPhone(stage, { context: windows[0]?.context() }, slowed));
      await windows.at(-1)?.goto("/");
    }
    const times: number[] = [];
    for (const [i, window] of windows.entries()) {
      const seen = (each: Page) => shown(each, `canvas[aria-label*="generation ${i + 2},"]`);
      times.push(await timed(() => press(window, "Evolve").then(() => Promise.all(windows.map(seen)))));
    }
    report("From a tap in one until all ten show it", times);
  });

scenario("400 kbit/s and 400 ms, on a busy ledger", OPTIONS, async (stage) => {
  const bot = new Bot(stage.node);
  await bot.play(Array.from({ length: 100 }, (_, i) => [spawnOf(i + 1, 6, 2), ...evolves(50)]));
  const times = new Map<string, number[]>();
  await bot.busyWhile(
    1000,
    (nth) => evolves(1, nth % 2 ? nth % 101 : "infinite"),
    async () => {
      for (let round = 0; round < ROUNDS; round++) {
        const page = await slowPhone(stage, { via: await slowLinkTo(stage.node) });
        const time = async (what: string, task: () => Promise<unknown>) =>
          times.set(what, [...(times.get(what) ?? []), await timed(task)]);
        const visit = (what: string, link: string, ...lists: string[]) =>
          time(what, async () => {
            await page.evaluate((selector) => document.querySelector<HTMLElement>(selector)?.click(), link);
            await Promise.all(lists.map((list) => shown(page, list)));
          });
        await time("The board, with an empty cache", () =>
          page.goto("/", { waitUntil: "commit" }).then(() => shown(page, ".board canvas")),
        );
        await time("Its moves", () => shown(page, ".feed li"));
        await visit("The games", 'a[href="/games"]', ".tiles canvas");
        await visit("The hall of fame", 'a[href="/fame"]', "ol.tiles canvas");
        await visit("The ledger", 'a[href="/ledger"]', ".entries .feed li");
        await visit(
          "An account's tokens, games and statement",
          ".feed .player",
          ".tiles.small canvas",
          '[aria-label="Games"] canvas',
          ".balance",
        );
        assert.equal(await page.locator(".alarm").count(), 0);
        await page.context().close();
      }
    },
  );
  for (const [what, milliseconds] of times) report(what, milliseconds);
});
