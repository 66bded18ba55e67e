// Every claim that has been shown, kept until it is decided, whether or not it is still on the screen.
import { computed, signal } from "@preact/signals";
import { proofFile } from "../ledger/proof";
import type { Seal } from "../ledger/seal";
import type { SignedLog } from "../ledger/signed-log";
import { Violation, type Exhibit } from "../ledger/violation";
import { Stopwatch } from "../state/timing";
import { raiseAlarm } from "./alarms";
import type { EntryClaim, Provable, RecordClaim } from "./claims";

const MOST_CASES = 3000;
/** One address can be several nodes, of which one may lag for a moment. So a mismatch has to last. */
const PATIENCE_MS = 5000;

/** The size of the largest seal that has met the player's policy. */
export const provedSize = signal(0);
/** Grows when there is something new to ask the node. */
export const filings = signal(0);
/** Whether something that has left the screen is still undecided. */
export const hasLooseEnds = signal(false);

export class Case<Kind extends Provable = Provable> {
  /** The size that a seal needs to prove it, or "false", or nothing while it is open. */
  readonly #finding = signal<number | "false" | undefined>(undefined);
  readonly status = computed(() => {
    const finding = this.#finding.value ?? Infinity;
    return finding === "false" ? finding : finding <= provedSize.value ? "proved" : "open";
  });

  watchers = 0;
  /** When the last read that gave it began. */
  readAt = 0;
  /** When it was last compared with a seal. */
  comparedAt = 0;
  /** How many entries of its range have been found to hold. */
  #entriesRead = 0;
  /** A size of the log after it was read: a seal of that size can know no less than the read did. */
  #logAfter?: number;
  #overtakenAt?: number;
  #sentinel?: string;
  #suspected = new Stopwatch();

  constructor(readonly claim: Kind) {}

  /** A record on the screen is compared with every seal, so that an old truth cannot pass for the present one. */
  get isPending(): boolean {
    const finding = this.#finding.peek();
    if (finding === "false") return false;
    if ("about" in this.claim && this.watchers > 0) return true;
    if ("through" in this.claim && this.watchers === 0) return false;
    return finding === undefined && this.#overtakenAt === undefined;
  }

  get isOpen(): boolean {
    return this.isPending && this.#finding.peek() === undefined;
  }

  forgive(): void {
    this.#suspected = new Stopwatch();
  }

  reopen(): void {
    if ("about" in this.claim && this.#finding.peek() !== "false") this.#finding.value = undefined;
  }

  /** The entries that it still needs, in order. */
  unreadEntries(this: Case<EntryClaim>): string[] {
    const { entry, through } = this.claim;
    if (through === undefined) return [entry];
    const from = Number(entry) + this.#entriesRead;
    return Array.from({ length: through - from + 1 }, (_, i) => String(from + i));
  }

  tryInLog(this: Case<EntryClaim>, log: SignedLog): void {
    const { what, holds, charge, onVerdict } = this.claim;
    const unread = this.unreadEntries();
    for (const name of unread) {
      const found = log.entry(name);
      if (found === null)
        this.#strike(`The node showed ${what}, but keeps signing a log that ends before it.`);
      if (!found) break;
      if (!holds(found.text)) {
        const exhibit = { name: `entry-${found.index}.tlog-proof`, text: proofFile(found) };
        this.#convict(charge ?? `The node showed ${what} falsely: its signed log says otherwise.`, exhibit);
        break;
      }
      this.#entriesRead++;
      if (name === unread.at(-1)) this.#finding.value = found.index + 1;
    }
    if (this.#finding.peek() !== undefined) onVerdict?.(this.#finding.peek() !== "false");
  }

  /** Gives whether the screen should read it again. */
  tryUnderSeal(this: Case<RecordClaim>, log: SignedLog, seal: Seal, recordOf: Records): boolean {
    const { about, what, relate, sentinel, onceTrue } = this.claim;
    this.comparedAt = performance.now();
    const sealed = recordOf(about);
    if (!sealed) {
      this.reopen();
      return false;
    }
    const relation = relate(sealed.fields);
    if (relation === "same") {
      this.#finding.value = Math.min(Number(this.#finding.peek() ?? Infinity), seal.checkpoint.size);
      this.#logAfter = this.#overtakenAt = undefined;
      this.forgive();
      return false;
    }
    this.#finding.value = undefined;
    const charge = this.claim.charge ?? `The node showed ${what} falsely: its seal proves otherwise.`;
    if (relation === "impossible") this.#convict(charge, sealed.proof);
    if (relation === "impossible" || seal.checkpoint.size < (this.#logAfter ??= log.checkpoint.size))
      return false;
    this.#logAfter = undefined;
    if (relation === "later") {
      this.#strike(charge, sealed.proof);
      return false;
    }

    // It may have been true when it was read. It is a lie only if it is told again.
    if (onceTrue) caseOf(onceTrue);
    const witnessed = sentinel && (recordOf(sentinel)?.fields?.join() ?? "");
    if (witnessed !== this.#sentinel) this.forgive();
    this.#sentinel = witnessed;
    const isToldAgain = this.readAt > (this.#overtakenAt ?? Infinity);
    if (isToldAgain) this.#strike(charge, sealed.proof);
    if (isToldAgain || this.#overtakenAt === undefined) this.#overtakenAt = performance.now();
    return this.watchers > 0;
  }

  #strike(charge: string, exhibit?: Exhibit): void {
    if (this.#suspected.lap() >= PATIENCE_MS) this.#convict(charge, exhibit);
  }

  #convict(charge: string, exhibit?: Exhibit): void {
    this.#finding.value = "false";
    raiseAlarm(new Violation(charge, exhibit));
  }
}

/** Gives nothing if the node gave no proof. */
export type Records = (about: string) => { fields?: string[]; proof?: Exhibit } | undefined;

/** Oldest first. */
const cases = new Map<string, Case>();

export const allCases = () => [...cases.values()];

export function caseOf(claim: Provable): Case {
  let found = cases.get(claim.key);
  if (!found) cases.set(claim.key, (found = new Case(claim)));
  return found;
}

/** Keeps a case first in line, until the returned function is called. */
export function watch(watched: Case): () => void {
  watched.watchers++;
  if (watched.isPending) filings.value++;
  return () => {
    watched.watchers--;
    if (watched.isOpen) hasLooseEnds.value = true;
  };
}

/** Those that are decided go first. */
export function pruneCases(most = MOST_CASES): void {
  if (cases.size <= most) return;
  const unwatched = allCases().filter(({ watchers }) => watchers === 0);
  unwatched.sort((a, b) => Number(a.isPending) - Number(b.isPending));
  for (const { claim } of unwatched.slice(0, cases.size - most / 2)) cases.delete(claim.key);
}
