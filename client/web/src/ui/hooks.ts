import { useEffect, useState } from "preact/hooks";

/** Draws the component again at an interval, for as long as one is given. */
export function useTicks(intervalMs: number | undefined): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    if (intervalMs === undefined) return undefined;
    const timer = setInterval(() => setTicks((n) => n + 1), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return ticks;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Lifeledger`;
  }, [title]);
}
