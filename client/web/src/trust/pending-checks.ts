// Keeps each check until it is decided, even if what it is about has left the screen.
import { computed, signal } from "@preact/signals";
import { proofFile } from "@sdk/ledger/proof";
import type { Seal } from "@sdk/ledger/seal";
import type { SignedLog } from "@sdk/ledger/signed-log";
import { Violation, type EvidenceFile } from "@sdk/ledger/violation";
import { Stopwatch } from "../state/timing";
import { raiseAlarm } from "./alarms";
import type { EntryCheck, ProvableCheck, RecordCheck } from "./checks";

const MAX_PENDING_CHECKS = 3000;
/** One address can be several nodes, and one of them may lag. So only a mismatch that lasts this long is an alarm. */
const MISMATCH_GRACE_MS = 5000;

/** The size of the largest seal that has met the player's policy. */
export const provedSize = signal(0);
/** A counter that grows when there is something new to ask the node. */
export const checksAdded = signal(0);
export const hasOpenChecksOffScreen = signal(false);

export class PendingCheck<Kind extends ProvableCheck = ProvableCheck> {
  /** The log size that a seal must reach to prove it, or "false". Undefined while it is open. */
  readonly #result = signal<number | "false" | undefined>(undefined);
  readonly status = computed(() => {
    const result = this.#result.value ?? Infinity;
    return result === "false" ? result : result <= provedSize.value ? "proved" : "open";
  });

  watchers = 0;
  /** When the last read that returned the value began. */
  readAt = 0;
  /** When it was last compared with a seal. */
  comparedAt = 0;
  /** How many entries of its range have passed. */
  #entriesRead = 0;
  /** A size of the log after the value was read. A seal of this size is at least as new as the value. */
  #logAfter?: number;
  #outdatedAt?: number;
  #changesWith?: string;
  #mismatchTimer = new Stopwatch();

  constructor(readonly check: Kind) {}

  /** A record on the screen is compared with every seal, so that an old value cannot pass as the current one. */
  get needsProof(): boolean {
    const result = this.#result.peek();
    if (result === "false") return false;
    if ("about" in this.check && this.watchers > 0) return true;
    if ("through" in this.check && this.watchers === 0) return false;
    return result === undefined && this.#outdatedAt === undefined;
  }

  get isOpen(): boolean {
    return this.needsProof && this.#result.peek() === undefined;
  }

  resetMismatchTimer(): void {
    this.#mismatchTimer = new Stopwatch();
  }

  reopen(): void {
    if ("about" in this.check && this.#result.peek() !== "false") this.#result.value = undefined;
  }

  /** The entries that it still needs, in order. */
  unreadEntries(this: PendingCheck<EntryCheck>): string[] {
    const { entry, through } = this.check;
    if (through === undefined) return [entry];
    const from = Number(entry) + this.#entriesRead;
    return Array.from({ length: through - from + 1 }, (_, i) => String(from + i));
  }

  compareWithLog(this: PendingCheck<EntryCheck>, log: SignedLog): void {
    const { what, holds, alarmText, onDecided } = this.check;
    const unread = this.unreadEntries();
    for (const name of unread) {
      const found = log.entry(name);
      if (found === null)
        this.#noteMismatch(`The node showed ${what}, but keeps signing a log that ends before it.`);
      if (!found) break;
      if (!holds(found.text)) {
        const evidence = { name: `entry-${found.index}.tlog-proof`, text: proofFile(found) };
        this.#fail(alarmText ?? `The node showed ${what} falsely: its signed log says otherwise.`, evidence);
        break;
      }
      this.#entriesRead++;
      if (name === unread.at(-1)) this.#result.value = found.index + 1;
    }
    if (this.#result.peek() !== undefined) onDecided?.(this.#result.peek() !== "false");
  }

  /** Returns whether the screen should read the value again. */
  compareWithSeal(this: PendingCheck<RecordCheck>, log: SignedLog, seal: Seal, recordOf: Records): boolean {
    const { about, what, relate, changesWith, onceTrue } = this.check;
    this.comparedAt = performance.now();
    const sealed = recordOf(about);
    if (!sealed) {
      this.reopen();
      return false;
    }
    const relation = relate(sealed.fields);
    if (relation === "same") {
      this.#result.value = Math.min(Number(this.#result.peek() ?? Infinity), seal.checkpoint.size);
      this.#logAfter = this.#outdatedAt = undefined;
      this.resetMismatchTimer();
      return false;
    }
    this.#result.value = undefined;
    const alarmText = this.check.alarmText ?? `The node showed ${what} falsely: its seal proves otherwise.`;
    if (relation === "impossible") this.#fail(alarmText, sealed.proof);
    if (relation === "impossible" || seal.checkpoint.size < (this.#logAfter ??= log.checkpoint.size))
      return false;
    this.#logAfter = undefined;
    if (relation === "later") {
      this.#noteMismatch(alarmText, sealed.proof);
      return false;
    }

    // The value may have been true when it was read. It is false only if the node returns it again.
    if (onceTrue) pendingCheckOf(onceTrue);
    const companionFields = changesWith && (recordOf(changesWith)?.fields?.join() ?? "");
    if (companionFields !== this.#changesWith) this.resetMismatchTimer();
    this.#changesWith = companionFields;
    const isShownAgain = this.readAt > (this.#outdatedAt ?? Infinity);
    if (isShownAgain) this.#noteMismatch(alarmText, sealed.proof);
    if (isShownAgain || this.#outdatedAt === undefined) this.#outdatedAt = performance.now();
    return this.watchers > 0;
  }

  #noteMismatch(alarmText: string, evidence?: EvidenceFile): void {
    if (this.#mismatchTimer.lap() >= MISMATCH_GRACE_MS) this.#fail(alarmText, evidence);
  }

  #fail(alarmText: string, evidence?: EvidenceFile): void {
    this.#result.value = "false";
    raiseAlarm(new Violation(alarmText, evidence));
  }
}

/** Returns undefined if the node gave no proof. */
export type Records = (about: string) => { fields?: string[]; proof?: EvidenceFile } | undefined;

/** Oldest first. */
const pendingChecks = new Map<string, PendingCheck>();

export const allPendingChecks = () => [...pendingChecks.values()];

export function pendingCheckOf(check: ProvableCheck): PendingCheck {
  let found = pendingChecks.get(check.key);
  if (!found) pendingChecks.set(check.key, (found = new PendingCheck(check)));
  return found;
}

/** Marks a check as on the screen, which gives it priority, until the returned function is called. */
export function watch(watched: PendingCheck): () => void {
  watched.watchers++;
  if (watched.needsProof) checksAdded.value++;
  return () => {
    watched.watchers--;
    if (watched.isOpen) hasOpenChecksOffScreen.value = true;
  };
}

/** Forgets checks that are not on the screen, starting with those that are decided. */
export function prunePendingChecks(most = MAX_PENDING_CHECKS): void {
  if (pendingChecks.size <= most) return;
  const unwatched = allPendingChecks().filter(({ watchers }) => watchers === 0);
  unwatched.sort((a, b) => Number(a.needsProof) - Number(b.needsProof));
  for (const { check } of unwatched.slice(0, pendingChecks.size - most / 2)) pendingChecks.delete(check.key);
}
