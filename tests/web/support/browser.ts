import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import {
  chromium,
  firefox,
  type BrowserContext,
  type BrowserContextOptions,
  type Page,
} from "playwright-core";
import { TestNode } from "./node";
import { unusedParameters } from "./routes";

/** Not `localhost`, so the page is as insecure a context as one served over plain HTTP on a LAN. */
const HOST = "lifeledger.test";
const PATIENCE_MS = 60_000;

function findProgram(variable: string, names: string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const path =
    process.env[variable] ??
    names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert.ok(path, `Install ${names.join(" or ")}, or name the browser in the variable ${variable}.`);
  return path;
}

const launchChromium = () =>
  chromium.launch({
    executablePath: findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    args: [
      `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND`,
      "--no-proxy-server",
      "--disable-gpu",
      "--disable-quic",
    ],
  });

/** That channel drives an ordinary Firefox, over WebDriver BiDi. */
const launchFirefox = () =>
  firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    firefoxUserPrefs: { "network.dns.localDomains": HOST, "network.proxy.type": 0 },
  });

interface Where {
  context?: BrowserContext;
  via?: { port: number };
  /** Of a new player's browser. */
  device?: BrowserContextOptions;
}

export interface Stage {
  node: TestNode;
  /** Opens the app for a new player, or in another tab of the same one, or through another node. */
  open: (path: string, where?: Where) => Promise<Page>;
}

interface Options {
  flags?: string[];
  /** Browsers log each failed request, which a test that breaks the connection cannot avoid. */
  requestsFail?: boolean;
  inFirefox?: boolean;
}

/** A test with its own node and browser. It fails on a console error, a request to another host, or an unused parameter. */
export function scenario(
  name: string,
  { flags = [], requestsFail, inFirefox }: Options,
  run: (stage: Stage) => Promise<void>,
) {
  test(name, async () => {
    const node = new TestNode(flags);
    const browser = await (inFirefox ? launchFirefox() : launchChromium());
    const complaints: string[] = [];

    async function open(path: string, { context, via = node, device }: Where = {}) {
      const origin = `http://${HOST}:${via.port}`;
      const page = await (context ?? (await browser.newContext({ ...device, baseURL: origin }))).newPage();
      page.setDefaultTimeout(PATIENCE_MS);
      page.on("pageerror", (error) => complaints.push(error.stack ?? error.message));
      page.on("request", (request) => {
        const url = request.url();
        if (!url.includes(origin) || unusedParameters(request.method(), url).length > 0) complaints.push(url);
      });
      page.on("console", (message) => {
        const excused = requestsFail && message.text().startsWith("Failed to load resource");
        if (message.type() === "error" && !excused)
          complaints.push(`${message.text()} ${message.location().url}`);
      });
      await page.goto(path);
      return page;
    }

    try {
      await node.start();
      await run({ node, open });
      assert.deepEqual(complaints, []);
    } catch (error) {
      for (const page of browser.contexts().flatMap((context) => context.pages())) {
        console.log(`${page.url()} showed:\n${await page.innerText("body")}`, complaints);
      }
      throw error;
    } finally {
      await browser.close();
      await node.remove();
    }
  });
}

export const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

export const press = (page: Page, name: string) => button(page, name).click();

export const follow = (page: Page, name: string) =>
  page.getByRole("link", { name, exact: true }).first().click();

export const seesGeneration = (page: Page, n: number) =>
  page.getByRole("heading", { name: `Generation ${n.toLocaleString("en-US")}`, exact: true }).waitFor();

export const badgeSays = (page: Page, name: string) =>
  page.locator(".trust").getByRole("link", { name, exact: true }).waitFor();
export const isAlarmed = (page: Page, about: string | RegExp) =>
  page.locator(".alarm").getByText(about).first().waitFor();
export const holds = (page: Page, text: string) =>
  page.locator(".purse").getByText(text, { exact: true }).waitFor();

export async function accountOf(page: Page): Promise<string> {
  return (await page.locator(".purse").getAttribute("href"))?.split("/").at(-1) ?? "";
}

/** The middle of a cell of a 32x32 board, on the screen. */
export async function pointAt(page: Page, row: number, col: number): Promise<[number, number]> {
  const board = page.getByRole("application");
  await board.scrollIntoViewIfNeeded();
  const box = await board.boundingBox();
  assert.ok(box);
  return [box.x + ((col + 0.5) * box.width) / 32, box.y + ((row + 0.5) * box.height) / 32];
}

export async function clickCell(page: Page, row: number, col: number): Promise<void> {
  await page.mouse.click(...(await pointAt(page, row, col)));
}

/** Presses a button, and gives the path of the file that it saves. */
export async function save(page: Page, name: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return download.path();
}

export async function search(page: Page, query: string): Promise<void> {
  await follow(page, "Search");
  await page.getByRole("searchbox").fill(query);
  await press(page, "Find");
}
