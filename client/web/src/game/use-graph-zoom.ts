import { useState } from "preact/hooks";

/** The closest zoom shows this many generations on each side. */
const LEAST_REACH = 8;

/** Which of a game's generations its graph shows. A zoomed graph moves along when `at` leaves it. */
export function useGraphZoom(first: number, last: number, at: number) {
  const [zoomed, setZoomed] = useState<{ centre: number; reach: number }>();
  const centreOnPosition = () => zoomed && setZoomed({ ...zoomed, centre: at });
  const isLeft = zoomed && Math.abs(at - zoomed.centre) > Math.round(zoomed.reach);
  if (isLeft) centreOnPosition();
  const [centre, reach] = [isLeft ? at : zoomed?.centre, Math.round(zoomed?.reach ?? Infinity)];
  const whole = Math.max(at - first, last - at);
  const range =
    centre === undefined ? undefined : { from: Math.max(first, centre - reach), to: centre + reach };
  const [from, to] = [range?.from ?? first, Math.min(range?.to ?? last, last)];
  return {
    /** What to read, unless that is all. It may end after the newest generation, so it need not change with each. */
    range,
    from,
    to,
    canZoomIn: Math.min(reach, whole) > LEAST_REACH,
    zoomBy: (factor: number) => {
      const wanted = Math.max(LEAST_REACH, Math.min(zoomed?.reach ?? whole, whole) / factor);
      setZoomed(wanted < whole ? { centre: at, reach: wanted } : undefined);
    },
    /** The slider cannot pass the graph's ends, so the graph moves on when the slider is let go at one. */
    onRelease: () => ((at === from && from > first) || (at === to && to < last)) && centreOnPosition(),
  };
}
