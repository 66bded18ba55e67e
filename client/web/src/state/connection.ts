// Follows the node's log: by event stream where that works, and by polling always, as a safety net.

import { batch, computed, signal } from "@preact/signals";
import { api, Refusal } from "../ledger/api";
import type { EntryRecord, LedgerInfo } from "../ledger/types";
import { messageOf } from "../text";
import { throttled } from "./timing";

const POLL_MS = 1500;
const POLL_BESIDE_STREAM_MS = 10_000;
const STREAM_RETRY_MS = 5000;
/** Past this many missed entries, views reload instead of replaying them. */
const CATCH_UP_ENTRIES = 200;

export const ledger = signal<LedgerInfo | undefined>(undefined);
export const dim = computed(() => ledger.value?.dim ?? 32);
export const spawnCost = computed(() => ledger.value?.spawn_cost ?? 0);
export const link = signal<"connecting" | "live" | "polling" | "lost">("connecting");
/** Why the node takes no moves, in its own words. */
export const stoppedBecause = signal<string | undefined>(undefined);
/** The number of entries that listeners have been told of. */
export const logSize = signal(0);
/** Changes when failed reads are worth another try: the node is back, or the player asked. */
export const retries = signal(0);
/** When Infinite may next be evolved, by `performance.now()`. */
export const paceEndsAt = signal(0);

export interface LogListener {
  entry(record: EntryRecord): void;
  /** Entries were skipped: whatever was derived from earlier ones is out of date. */
  gap(): void;
}

const listeners = new Set<LogListener>();
let stream: EventSource | undefined;
let streamOpenedAt = -Infinity;
let clockOffsetMs = 0;
let nextPoll: ReturnType<typeof setTimeout> | undefined;

export const nodeTime = () => Date.now() + clockOffsetMs;

export function listen(listener: LogListener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Tells listeners of each entry once and in order, whichever way it arrives first. */
export function deliver(record: EntryRecord): void {
  if (record.index > logSize.value) poll();
  if (record.index !== logSize.value) return;
  batch(() => {
    logSize.value++;
    const paceMs = ledger.value?.pace_ms ?? 0;
    if (paceMs > 0 && record.events.some(({ event, game }) => event === "evolved" && game === "infinite")) {
      paceEndsAt.value = performance.now() + paceMs - Math.max(0, nodeTime() - record.time);
    }
    for (const listener of listeners) listener.entry(record);
  });
}

function skipTo(size: number): void {
  closeStream();
  streamOpenedAt = -Infinity;
  logSize.value = size;
  for (const listener of listeners) listener.gap();
}

async function catchUp(size: number): Promise<void> {
  const missed = size - logSize.value;
  if (missed > 0 && missed <= CATCH_UP_ENTRIES) {
    const { items } = await api.entries({ limit: missed + 16 });
    items.reverse().forEach(deliver);
  }
  if (logSize.value < size) skipTo(size);
}

function openStream(): void {
  if (stream || document.hidden || performance.now() - streamOpenedAt < STREAM_RETRY_MS) return;
  streamOpenedAt = performance.now();
  stream = new EventSource(`/v1/events?after=${logSize.value - 1}`);
  stream.onopen = () => (link.value = "live");
  stream.onmessage = ({ data }: MessageEvent<string>) => deliver(JSON.parse(data) as EntryRecord);
  stream.onerror = () => {
    closeStream();
    poll();
  };
}

function closeStream(): void {
  stream?.close();
  stream = undefined;
  if (link.value === "live") link.value = "polling";
}

async function readNode(): Promise<void> {
  const known = logSize.value;
  const info = await api.ledger();
  clockOffsetMs = info.time - Date.now();
  // An answer that a move has overtaken would cut that move's countdown short.
  if (info.size >= logSize.value) paceEndsAt.value = performance.now() + info.pace_wait_ms;

  const startsOver = info.id !== ledger.value?.id || info.size < known;
  batch(() => {
    ledger.value = info;
    if (startsOver) skipTo(info.size);
    if (link.value === "lost") retries.value++;
    if (link.value !== "live") link.value = "polling";
  });
  await catchUp(info.size);
  openStream();
  stoppedBecause.value = await api.health().then(
    () => undefined,
    (error: unknown) =>
      error instanceof Refusal && error.problem.status === 503 ? messageOf(error) : undefined,
  );
}

const poll = throttled(250, async () => {
  clearTimeout(nextPoll);
  try {
    await readNode();
  } catch {
    closeStream();
    link.value = "lost";
  }
  const streaming = link.value === "live" && stoppedBecause.value === undefined;
  if (!document.hidden) nextPoll = setTimeout(poll, streaming ? POLL_BESIDE_STREAM_MS : POLL_MS);
});

export function connect(): void {
  // A browser allows six connections to a host, so hidden tabs give up their streams.
  document.addEventListener("visibilitychange", () => (document.hidden ? closeStream() : poll()));
  addEventListener("online", poll);
  poll();
}
