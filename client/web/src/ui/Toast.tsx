import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { later } from "../state/timing";
import { toast } from "../state/toasts";
import { IconButton } from "./Icon";
import { STRAY_TAP_MS } from "./parts";
import { moveToFreePlace, openGapFor } from "./toast-place";

const RECHECK_MS = 200;

/** A closed message still catches taps for a moment, since a button that spends may have moved under it. */
export function Toast() {
  const now = toast.value;
  const [last, setLast] = useState(now);
  useEffect(() => later(now ? 0 : STRAY_TAP_MS, () => setLast(now)), [now]);
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!now || !element) return undefined;
    let lastScroll = scrollY;
    const place = () => {
      // The page does not shift while it is being scrolled.
      if (!moveToFreePlace(element) && scrollY === lastScroll) openGapFor(element);
      lastScroll = scrollY;
    };
    place();
    // The page may scroll or change under it.
    const timer = setInterval(place, RECHECK_MS);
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
