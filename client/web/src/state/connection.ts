// Learns when the log grows. It polls, and also listens to the event stream while the ledger is quiet.
import { batch, computed, signal } from "@preact/signals";
import { isRefusal } from "@sdk/ledger/http";
import type { LedgerInfo } from "@sdk/ledger/types";
import { api } from "../api";
import { HOME } from "../home";
import { channelToTabs } from "./storage";
import { sleep, throttled } from "./timing";

const BUSY_POLL_MS = 350;
const FIRST_POLL_WAIT_MS = 20;
const POLL_MS = 1000;
const POLL_BESIDE_STREAM_MS = 10_000;
const HEALTH_MS = 5000;
const STREAM_RETRY_MS = 5000;
/** With more entries than this between two polls, the stream is closed, because it could fill a slow link. */
const BUSY_ENTRIES = 10;

export const ledger = signal<LedgerInfo | undefined>(undefined);
export const dim = computed(() => ledger.value?.dim ?? 32);
export const spawnCost = computed(() => ledger.value?.spawn_cost ?? 0);
export const logSize = computed(() => ledger.value?.size ?? 0);
export const isOffline = signal(false);
/** The node's own explanation of why it takes no moves. */
export const stoppedBecause = signal<string | undefined>(undefined);
/** A counter that grows whenever earlier reads may be out of date. */
export const logChanges = signal(0);
/** When Infinite may next be evolved, by `performance.now()`. */
export const paceEndsAt = signal(0);

/** A browser allows only six connections to a host, so only the most recently used window keeps a stream. */
const windows = channelToTabs<"taken">("lifeledger:stream");
let mayStream = true;
let stream: EventSource | undefined;
let streamAgainAt = 0;
let eventsSincePoll = 0;
let clockOffsetMs = 0;
let nextPoll: ReturnType<typeof setTimeout> | undefined;

export const nodeTime = () => Date.now() + clockOffsetMs;

/** A board can show, and be tapped, before the first poll has been answered. This waits for that answer. */
export async function knownLedger(): Promise<LedgerInfo> {
  while (!ledger.peek() && !isOffline.peek()) await sleep(FIRST_POLL_WAIT_MS);
  const info = ledger.peek();
  if (!info) throw new Error("The node cannot be reached.");
  return info;
}

export function noteLogChange(): void {
  logChanges.value++;
  poll();
}

function openStream(): void {
  if (stream || !mayStream || document.hidden || performance.now() < streamAgainAt) return;
  windows.tell("taken");
  stream = new EventSource(`${HOME}/v1/events?after=${logSize.value - 1}`);
  stream.onmessage = () => {
    if (++eventsSincePoll > BUSY_ENTRIES) closeStream();
    noteLogChange();
  };
  stream.onerror = () => {
    closeStream();
    poll();
  };
}

function closeStream(): void {
  stream?.close();
  stream = undefined;
  streamAgainAt = performance.now() + STREAM_RETRY_MS;
}

const askHealth = throttled(HEALTH_MS, async () => {
  stoppedBecause.value = await api.health.load().then(
    () => undefined,
    (error: unknown) => (isRefusal(error, "unavailable") ? error.problem.detail : undefined),
  );
});

/** Returns how long to wait before the next poll. */
async function readNode(): Promise<number> {
  eventsSincePoll = 0;
  const [before, info] = [ledger.value, await api.ledger.load()];
  clockOffsetMs = info.time - Date.now();
  const moved = before && (["id", "size", "sealed"] as const).some((field) => info[field] !== before[field]);
  batch(() => {
    // The first reads start at the same time as the first poll, so they may be older than it.
    if (moved !== false || isOffline.value) logChanges.value++;
    if (info.pace_ms > 0) paceEndsAt.value = performance.now() + info.pace_wait_ms;
    ledger.value = info;
    isOffline.value = false;
  });
  askHealth();
  if (before && info.size - before.size > BUSY_ENTRIES) closeStream();
  else if (before) openStream();
  if (!stream) return !before || info.size > before.size ? BUSY_POLL_MS : POLL_MS;
  return info.sealed < info.size || stoppedBecause.value ? POLL_MS : POLL_BESIDE_STREAM_MS;
}

const poll = throttled(BUSY_POLL_MS, async () => {
  clearTimeout(nextPoll);
  const waitMs = await readNode().catch(() => {
    closeStream();
    isOffline.value = true;
    return POLL_MS;
  });
  if (!document.hidden) nextPoll = setTimeout(poll, waitMs);
});

export function connect(): void {
  const onForeground = () => {
    mayStream = true;
    poll();
  };
  windows.listen(() => {
    mayStream = false;
    closeStream();
    poll();
  });
  document.addEventListener("visibilitychange", () => (document.hidden ? closeStream() : onForeground()));
  addEventListener("focus", onForeground);
  addEventListener("online", poll);
  poll();
}
