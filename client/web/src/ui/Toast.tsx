import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { later } from "../state/timing";
import { toast } from "../state/toasts";
import { IconButton } from "./Icon";
import { STRAY_TAP_MS } from "./parts";

const MARGIN = 4;
const RECHECK_MS = 200;

/** What covering a pixel of each costs. A board has the least weight of all controls, since it is large. */
const COSTS = {
  "a[href], button, input, select, textarea, summary, label": 1000,
  "[role=application]": 10,
  "[role=status], [role=alert]": 1,
};

const overlap = (a: DOMRect, b: DOMRect) =>
  Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) *
  Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));

/** Moves a toast to the lowest place where it covers least, unless it is as good where it is. */
function place(element: HTMLElement): void {
  const screen = new DOMRect(0, 0, document.documentElement.clientWidth, innerHeight);
  const obstacles = Object.entries(COSTS)
    .flatMap(([selector, cost]) =>
      [...document.querySelectorAll(selector)]
        .filter((other) => !element.contains(other))
        .map((other) => ({ box: other.getBoundingClientRect(), cost })),
    )
    .filter(({ box }) => overlap(box, screen) > 0);
  const costOf = (rect: DOMRect) =>
    obstacles.reduce((sum, { box, cost }) => sum + cost * overlap(box, rect), 0);

  const now = element.getBoundingClientRect();
  const fits = element.style.top !== "" && now.right <= screen.right && now.bottom <= screen.bottom;
  let best = { rect: now, cost: fits ? costOf(now) : Infinity };
  const [right, bottom] = [screen.width - now.width - MARGIN, screen.height - now.height - MARGIN];
  for (let y = Math.max(0, bottom); y >= 0 && best.cost > 0; y -= 2) {
    for (const x of [(right + MARGIN) / 2, right, MARGIN]) {
      const rect = new DOMRect(x, y, now.width, now.height);
      const cost = costOf(rect);
      if (cost < best.cost) best = { rect, cost };
    }
  }
  Object.assign(element.style, { left: `${best.rect.x}px`, top: `${best.rect.y}px` });
}

/** A closed message still catches taps for a moment, since a button that spends may have moved under it. */
export function Toast() {
  const now = toast.value;
  const [last, setLast] = useState(now);
  useEffect(() => later(now ? 0 : STRAY_TAP_MS, () => setLast(now)), [now]);
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!now || !element) return undefined;
    place(element);
    // The page may scroll or change under it.
    const timer = setInterval(place, RECHECK_MS, element);
    return () => clearInterval(timer);
  }, [now]);
  const shown = now ?? last;
  return (
    <div aria-live="assertive">
      {shown && (
        <div ref={ref} class={`toast ${now ? shown.tone : "gone"}`}>
          <span>{shown.text}</span>
          <IconButton icon="close" label="Close the message" onClick={() => (toast.value = undefined)} />
        </div>
      )}
    </div>
  );
}
