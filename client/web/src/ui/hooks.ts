import { useCallback, useEffect, useState } from "preact/hooks";
import type { Page } from "../ledger/api";
import { retries } from "../state/connection";
import { messageOf } from "../text";

/** Reads from the node whenever `load` or `revision` changes, and after a lost connection. */
export function useLoaded<T>(load: () => Promise<T>, revision = 0): { value?: T; error?: string } {
  const [result, setResult] = useState<{ load: unknown; value?: T; error?: string }>();
  const retry = retries.value;
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setResult({ load, value }),
      (error: unknown) => wanted && setResult({ load, error: messageOf(error) }),
    );
    return () => void (wanted = false);
  }, [load, revision, retry]);
  return result?.load === load ? result : {};
}

export interface Pages<T> {
  items?: T[];
  /** How many items the pages before this one had. */
  skipped: number;
  error?: string;
  next?: () => void;
  previous?: () => void;
}

/** One page of a list at a time. */
export function usePages<T>(load: (cursor?: string) => Promise<Page<T>>, revision = 0): Pages<T> {
  const [trail, setTrail] = useState({ load, starts: [] as { cursor: string; skipped: number }[] });
  const starts = trail.load === load ? trail.starts : [];
  const { cursor, skipped = 0 } = starts.at(-1) ?? {};
  const { value, error } = useLoaded(
    useCallback(() => load(cursor), [load, cursor]),
    revision,
  );
  const next = value?.next;
  return {
    items: value?.items,
    skipped,
    error,
    next: next
      ? () => setTrail({ load, starts: [...starts, { cursor: next, skipped: skipped + value.items.length }] })
      : undefined,
    previous: cursor ? () => setTrail({ load, starts: starts.slice(0, -1) }) : undefined,
  };
}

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
