// How fast the lab searches with one worker, as a player runs it. See docs/lab.md.
import assert from "node:assert/strict";
import { press, scenario } from "./support/browser";

const WARM_UP_MS = 2000;
const MEASURE_MS = 10_000;

const CASES = [
  ["B3/S23", "Any size"],
  ["B3/S23", "≤ 50 cells"],
  ["B3/S23", "≤ 12 cells"],
  ["B36/S23", "Any size"],
] as const;

scenario("soups a second on one core", {}, async ({ open }) => {
  const page = await open("/lab");
  // With two cores, the lab starts one worker.
  await page.evaluate(() => void Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
  const browser = await page.context().browser()?.newBrowserCDPSession();
  assert.ok(browser);

  /** Waits for the count to change, so that it is not a slice behind the clocks. */
  const sample = async () => {
    const tried = await page.getByText("starts tried").evaluate(
      (counts) =>
        new Promise<number>((resolve) => {
          const read = () => resolve(parseInt(counts.textContent.replaceAll(",", "")));
          new MutationObserver(read).observe(counts, { characterData: true, subtree: true });
        }),
    );
    const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
    const renderers = processInfo.filter(({ type }) => type === "renderer");
    const cpuSeconds = renderers.reduce((total, { cpuTime }) => total + cpuTime, 0);
    return { tried, cpuSeconds, seconds: performance.now() / 1000 };
  };

  for (const [rule, startClass] of CASES) {
    await page.getByLabel("Rule: B/S text").fill(rule);
    await page.keyboard.press("Enter");
    await press(page, startClass);
    await press(page, "Find a long-lived start");
    await page.waitForTimeout(WARM_UP_MS);
    const before = await sample();
    await page.waitForTimeout(MEASURE_MS);
    const after = await sample();
    await press(page, "Stop searching");
    const per = (clock: "seconds" | "cpuSeconds") =>
      Math.round((after.tried - before.tried) / (after[clock] - before[clock]));
    const best = await page.getByText(/^Lives/).innerText();
    console.log(
      `${rule}, ${startClass}: ${per("seconds")} soups a second, ${per("cpuSeconds")} for each second of the page's CPU time. ${best}.`,
    );
  }
});
