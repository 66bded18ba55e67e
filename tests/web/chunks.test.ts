// The lab and account recovery load when they are opened, whatever has become of the link or the node.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { badgeSays, follow, holds, press, scenario, sees, seesGeneration, visit } from "./support/browser";
import { skippingTime } from "./support/clock";
import { gate, Proxy } from "./support/proxy";

/** At 400 kbit/s, this much script leaves the first board about half a second within its 5 s. */
const MOST_SCRIPT_BYTES = 125_000;

const pathsAsked = ({ requests }: Proxy) => requests.map((request) => request.split(/\s/)[1] ?? "");
/** The board does not wait for the worker that makes its forecast. */
const scriptsAsked = (link: Proxy) =>
  pathsAsked(link).filter((path) => path.endsWith(".js") && !path.includes("/forecast-worker-"));
const nameOf = (script: string) => script.replace(/^\/assets\/|-\w+\.js$/g, "");

const seesLab = (page: Page) => sees(page, "Generation 0 · 5 alive");
const seesSignIn = (page: Page) => page.getByLabel("Your 24 words").waitFor();

/** Keeps the app from filling its cache after half a minute, however slowly the test runs. */
function dropLongTimers(): void {
  const realSet = window.setTimeout.bind(window);
  Object.assign(window, {
    setTimeout: (callback: () => void, delayMs = 0) => (delayMs < 30_000 ? realSet(callback, delayMs) : 0),
  });
}

scenario("the first board needs one script, and no read after it", {}, async ({ node, open }) => {
  const link = await Proxy.to(node);
  const [answered, answer] = gate();
  link.lie = (path, body) => (path === "/v1/ledger" ? answered.then(() => body) : body);
  const page = await open("about:blank", { via: link });
  await page.addInitScript(dropLongTimers);
  await page.goto("/");
  await seesGeneration(page, 1);
  const boardReads = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => /infinite$|latest=/.test(name))
      .map(({ initiatorType }) => initiatorType),
  );
  assert.deepEqual(boardReads.slice(0, 2), ["link", "link"]);

  // A tap waits for the first poll.
  await press(page, "Evolve");
  await sees(page, "asked to evolve");
  answer();
  await holds(page, "1 token");
  await badgeSays(page, "Verified");

  assert.deepEqual(scriptsAsked(link).map(nameOf), ["main"]);
  const script = await (await fetch(node.url + String(scriptsAsked(link)[0]))).text();
  assert.ok(gzipSync(script).length < MOST_SCRIPT_BYTES);
  for (const sign of ["Earlier drafts", "macrocell", "abandon", "publicKey:{"])
    assert.ok(!script.includes(sign), `The first script contains ${sign}.`);

  await page.goto("/sign-in");
  await seesSignIn(page);
  assert.deepEqual(scriptsAsked(link).map(nameOf), ["main", "recovery"]);
});

for (const inFirefox of [undefined, true] as const) {
  const name = `a page whose script fails to load says why, and opens later, in ${inFirefox ? "Firefox" : "Chromium"}`;
  scenario(name, { requestsFail: true, inFirefox }, async ({ node, open }) => {
    const link = await Proxy.to(node);
    const page = await open("about:blank", { via: link });
    await page.addInitScript(dropLongTimers);
    await page.goto("/help");
    await badgeSays(page, "Verified");

    link.answerChunk = (reply) => reply.destroy();
    await follow(page, "Lab");
    await page
      .getByRole("alert")
      .getByText("This page has not loaded. The node cannot be reached.")
      .waitFor();
    // A captive portal's page makes the import itself fail, which the browser remembers.
    link.answerChunk = (reply) => reply.writeHead(200, { "content-type": "text/html" }).end("Log in");
    await sees(page, "This page has not loaded. Its script did not run.");
    link.answerChunk = undefined;
    await seesLab(page);
    assert.equal(await page.evaluate(() => document.activeElement?.tagName), "MAIN");

    // An upgraded node has other scripts.
    const missing = await (await fetch(`${node.url}/assets/recovery-0.js`)).text();
    link.answerChunk = (reply) => reply.writeHead(404).end(missing);
    await visit(page, "/sign-in");
    await sees(page, "The node now serves another version of this app");
    await Promise.all([page.waitForEvent("load"), press(page, "Reload")]);
    link.answerChunk = undefined;
    await seesSignIn(page);
  });
}

scenario(
  "the lab opens after the node has gone",
  { requestsFail: true, skipsTime: true },
  async ({ node, open }) => {
    const page = await open("/help");
    await skippingTime(
      page,
      page.waitForEvent("requestfinished", (request) => request.url().includes("search-worker")),
    );
    await node.kill();
    await sees(page, "the lab works without it");
    await follow(page, "Lab");
    await seesLab(page);
    await sees(page, "Settles after");
    await visit(page, "/sign-in");
    await seesSignIn(page);
  },
);
