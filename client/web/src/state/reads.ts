// Every screen reads the node through this cache. A read is shared, is cancelled when nobody waits for it, and is
// retried until it works. A read that follows the log is repeated when the log changes, but never runs twice at once.
import { effect } from "@preact/signals";
import { QueryClient, QueryObserver, type Query } from "@tanstack/query-core";
import { useLayoutEffect, useMemo, useReducer } from "preact/hooks";
import type { Resource } from "@sdk/ledger/api";
import { Violation } from "@sdk/ledger/violation";
import { messageOf } from "../text";
import { raiseAlarm } from "../trust/alarms";
import { ledger, logChanges } from "./connection";
import { sleep, throttled } from "./timing";

const FRESH_MS = 60_000;
const LONGEST_RETRY_MS = 3000;
const TICK_MS = 50;

export interface Refresh<T> {
  /** Read again when the log changes, but at most this often. */
  followMs?: number | ((value: T) => number);
  /** Read again after this long, even if the log has not changed. */
  repeatMs?: (value: T) => number | false;
  /** Wait this long before reading, so that dragging a slider does not request every value on the way. */
  settleMs?: number;
}

export interface Reading<T> {
  value?: T;
  /** Why the last attempt failed. It is cleared when one succeeds. */
  error?: string;
  /** When the value was asked for, by `performance.now()`. */
  readAt: number;
}

interface Stamped<T> {
  value: T;
  readAt: number;
  tookMs: number;
  logChanges: number;
}

const client = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: true,
      retryDelay: (failures) => Math.min(500 * 2 ** failures, LONGEST_RETRY_MS),
      notifyOnChangeProps: ["data", "failureReason"],
    },
  },
});

function observe<T>({ key, load }: Resource<T>, { followMs, repeatMs, settleMs }: Refresh<T>) {
  return new QueryObserver<Stamped<T>>(client, {
    queryKey: [key],
    queryFn: async ({ signal }) => {
      if (settleMs) await sleep(settleMs);
      signal.throwIfAborted();
      const stamp = { readAt: performance.now(), logChanges: logChanges.peek() };
      const value = await load(signal).catch((error: unknown) => {
        if (error instanceof Violation) raiseAlarm(error);
        throw error;
      });
      return { ...stamp, value, tookMs: performance.now() - stamp.readAt };
    },
    meta: { followMs },
    staleTime: ({ state }) =>
      followMs !== undefined && state.data?.logChanges !== logChanges.peek() ? 0 : FRESH_MS,
    refetchInterval: ({ state }) => (state.data && repeatMs ? repeatMs(state.data.value) : false),
  });
}

/** Without a resource it reads nothing. */
export function useRead<T>(resource: Resource<T> | undefined, refresh: Refresh<T> = {}): Reading<T> {
  // eslint-disable-next-line react-hooks/exhaustive-deps -- the key identifies a resource
  const observer = useMemo(() => resource && observe(resource, refresh), [resource?.key]);
  const [, redraw] = useReducer((draws: number) => draws + 1, 0);
  useLayoutEffect(() => observer?.subscribe(redraw), [observer]);
  const { data, failureReason } = observer?.getCurrentResult() ?? {};
  return {
    value: data?.value,
    readAt: data?.readAt ?? 0,
    error: failureReason ? messageOf(failureReason) : undefined,
  };
}

export const readAgain = (key: string) => client.invalidateQueries({ queryKey: [key] });

/** When a read that follows the log is next due. It pauses for as long as it took, to leave a slow link some room. */
function dueAt({ meta, state }: Query): number | undefined {
  const [{ followMs }, data] = [meta as Refresh<unknown>, state.data as Stamped<unknown> | undefined];
  if (followMs === undefined || data?.logChanges === logChanges.peek()) return undefined;
  if (!data) return Infinity;
  return (
    data.readAt + Math.max(typeof followMs === "number" ? followMs : followMs(data.value), 2 * data.tookMs)
  );
}

const catchUp = throttled(TICK_MS, () => {
  const behind = client.getQueryCache().findAll({ type: "active", predicate: (query) => !!dueAt(query) });
  const predicate = (query: Query) => (dueAt(query) ?? Infinity) <= performance.now();
  void client.refetchQueries({ type: "active", fetchStatus: "idle", predicate });
  if (behind.length > 0 && !document.hidden) catchUp();
});

export function keepReadsCurrent(): void {
  client.mount();
  logChanges.subscribe(catchUp);
  let id: string | undefined;
  effect(() => {
    if (id && ledger.value?.id !== id) void client.resetQueries();
    id = ledger.value?.id;
  });
}
