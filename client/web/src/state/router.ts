import { signal } from "@preact/signals";
import type { GameId } from "../ledger/types";

/** The permalinks. The node serves the app at each of them: see node/web. */
export const paths = {
  game: (game: GameId) => (game === "infinite" ? "/" : `/games/${game}`),
  generation: (game: GameId, generation: number) => `/games/${game}/generations/${generation}`,
  account: (account: string) => `/accounts/${account}`,
  entry: (index: number) => `/entries/${index}`,
};

const here = () => ({ path: location.pathname, fragment: location.hash.slice(1) });

/** A new object on each navigation, even to the same address. */
export const route = signal(here());

export function navigate(url: string): void {
  history.pushState(null, "", url);
  route.value = here();
  scrollTo(0, 0);
}

/** Keeps the address bar in step with a page that is already showing. */
export function replaceAddress(url: string): void {
  if (location.pathname + location.hash !== url) history.replaceState(null, "", url);
}

export function interceptLinks(): void {
  addEventListener("popstate", () => (route.value = here()));
  addEventListener("click", (event) => {
    const anchor = event.target instanceof Element ? event.target.closest("a") : null;
    const modified = event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (modified || !anchor?.getAttribute("href")?.startsWith("/") || anchor.target || anchor.download)
      return;
    event.preventDefault();
    navigate(anchor.href);
  });
}
