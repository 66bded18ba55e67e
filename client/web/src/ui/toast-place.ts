// Finds a place for the toast where it covers no control.

const MARGIN = 4;

/** What covering a pixel of each costs. A total below 1 means that no control is covered. */
const COSTS = {
  "a[href], button, input, select, textarea, summary, label": 1000,
  "[role=application]": 10,
  "[role=status], [role=alert]": 1e-6,
};

/** The parts of a page between which a gap can open. */
const BLOCKS = ":is(main, .page, .stack, .hero, .lead, .side, .card) > *";

const overlap = (a: DOMRect, b: DOMRect) =>
  Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) *
  Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));

/** Moves it to the lowest place where it covers least, unless it is as good where it is. Returns whether that is free. */
export function moveToFreePlace(toast: HTMLElement): boolean {
  const screen = new DOMRect(0, 0, document.documentElement.clientWidth, innerHeight);
  const obstacles = Object.entries(COSTS)
    .flatMap(([selector, cost]) =>
      [...document.querySelectorAll(selector)]
        .filter((other) => !toast.contains(other))
        .map((other) => ({ box: other.getBoundingClientRect(), cost })),
    )
    .filter(({ box }) => overlap(box, screen) > 0);
  const costOf = (rect: DOMRect) =>
    obstacles.reduce((sum, { box, cost }) => sum + cost * overlap(box, rect), 0);

  const now = toast.getBoundingClientRect();
  const fits = toast.style.top !== "" && now.right <= screen.right && now.bottom <= screen.bottom;
  let best = { rect: now, cost: fits ? costOf(now) : Infinity };
  const [right, bottom] = [screen.width - now.width - MARGIN, screen.height - now.height - MARGIN];
  for (let y = Math.max(0, bottom); y >= 0 && best.cost > 0; y -= 2) {
    for (const x of [(right + MARGIN) / 2, right, MARGIN]) {
      const rect = new DOMRect(x, y, now.width, now.height);
      const cost = costOf(rect);
      if (cost < best.cost) best = { rect, cost };
    }
  }
  Object.assign(toast.style, { left: `${best.rect.x}px`, top: `${best.rect.y}px` });
  return best.cost < 1;
}

/** A gap stays until another is needed, since closing it could move a button that spends under a finger. */
let belowGap: HTMLElement | undefined;

/** For a screen with no free place. It pushes the lowest part of the page that makes enough room down. */
export function openGapFor(toast: HTMLElement): void {
  const height = toast.offsetHeight + 2 * MARGIN;
  const topOf = (block: HTMLElement) => block.getBoundingClientRect().top;
  belowGap?.style.removeProperty("margin-top");
  const blocks = [...document.querySelectorAll<HTMLElement>(BLOCKS)]
    .filter((block) => topOf(block) > 0 && topOf(block) + height <= innerHeight)
    .sort((a, b) => topOf(b) - topOf(a));
  for (belowGap of blocks) {
    belowGap.style.marginTop = `${height}px`;
    if (moveToFreePlace(toast)) return;
    belowGap.style.removeProperty("margin-top");
  }
  moveToFreePlace(toast);
}
