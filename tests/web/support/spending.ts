import type { Locator, Page } from "playwright-core";
import { gate, Proxy } from "./proxy";

const DISABLED = ":disabled, [aria-disabled=true]";
export const isEnabled = (control: Locator) =>
  control.and(control.page().locator(`:not(${DISABLED})`)).waitFor();
export const isDisabled = (control: Locator) => control.and(control.page().locator(DISABLED)).waitFor();

/** Drops every move on its way to the node. Returns a function that repairs the link. */
export function dropMoves(link: Proxy): () => void {
  link.script = () => Promise.resolve(undefined);
  return () => (link.script = (forward) => forward());
}

/** Holds back a tab's requests to these addresses. `release` lets them go, and waits for the first answer. */
export async function holdBack(page: Page, url: RegExp) {
  const [[asked, ask], [released, letGo]] = [gate(), gate()];
  await page.route(url, async (route) => {
    ask();
    await released;
    await route.continue();
  });
  const release = async () => {
    const answered = page.waitForEvent("requestfinished", (request) => url.test(request.url()));
    letGo();
    await answered;
  };
  return { asked, release };
}
