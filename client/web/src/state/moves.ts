// The player's own moves, from the click to the receipt. A move shows in every tab until it is made or fails. Once it
// is signed, it survives closing the page.

import { computed, signal } from "@preact/signals";
import { isRefusal } from "@sdk/ledger/http";
import { sign } from "@sdk/ledger/transaction";
import type { Call, EntryRecord, Transaction } from "@sdk/ledger/types";
import { findInLog, isPaced, OUTRUN, RESEND_MS, signAndSubmit, submit } from "@sdk/session/submit";
import type { Amend, OnWait, Retrying, Submission } from "@sdk/session/submit";
import { REFUSAL_MESSAGES } from "../messages";
import { messageOf } from "../text";
import { isTrusted, longestSeen, UntrustedLedger } from "../trust/identity";
import { checkReceipt } from "../trust/receipts";
import { knownLedger, logChanges, noteLogChange } from "./connection";
import { session } from "./session";
import { announceOutcome, isInOtherTab, listenToTabs, storedMoves, storeMove } from "./shared-moves";
import type { SharedMove, Signing } from "./shared-moves";
import { askBeforeLeaving, otherTabWrites, randomId } from "./storage";
import { afterPaint, sleep, throttled } from "./timing";
import { clearError, notify } from "./toasts";
import { signingAccount, signingKey } from "./wallet";

const RECHECK_MS = 3000;
const RACES_BEFORE_NOTICE = 4;
const NEVER_SIGNED = "Its tab was closed or asleep before it was signed, so it was not made.";

export interface Move extends SharedMove {
  /** Every signed version that this tab has sent. At most one of them gets into the log. */
  sent: Transaction[];
  /** While it is in line: the earliest that its turn can come, by `performance.now()`. */
  turnAt?: number;
}

/** The moves that this tab is working on, and the failures that it shows. */
const ownMoves = signal<Move[]>([]);

const shared = computed(() => ({
  revision: otherTabWrites.value,
  ownMoves: ownMoves.value,
  stored: storedMoves(),
}));

/** The undecided moves of other tabs, open or closed. */
const others = computed((): Move[] => {
  const { ownMoves, stored } = shared.value;
  return stored.flatMap((move) => (ownMoves.some(({ id }) => id === move.id) ? [] : [{ ...move, sent: [] }]));
});

export const moves = computed(() => [...ownMoves.value, ...others.value]);

export const movesOf = (...kinds: Call["call"][]) =>
  moves.value.filter(({ calls }) => calls.some(({ call }) => kinds.includes(call)));

/** An undecided move with such a call, from any tab. While there is one, no similar move may start. */
export const pendingMove = (...kinds: Call["call"][]) => movesOf(...kinds).find(({ failure }) => !failure);

const madeListeners = new Set<(calls: Call[]) => void>();

/** Calls the listener at least once for each move that is made, in any tab. Returns a function that unsubscribes. */
export function onMade(listener: (calls: Call[]) => void): () => void {
  madeListeners.add(listener);
  return () => madeListeners.delete(listener);
}

export function dismiss({ id }: SharedMove): void {
  ownMoves.value = ownMoves.value.filter((other) => other.id !== id);
}

function update(move: Move, change: Partial<Move>): void {
  Object.assign(move, change);
  ownMoves.value = [...ownMoves.value];
}

const isStored = ({ signature }: Transaction) =>
  storedMoves().some(({ signing }) => signing?.transaction.signature === signature);

let queue = Promise.resolve();

/** Moves are sent one at a time, but a move that is waiting for its turn at Infinite lets the others pass. */
async function inQueue<T>(move: Move, task: (onWait: OnWait) => Promise<T>): Promise<T> {
  const earlier = queue;
  let release: () => void;
  queue = new Promise((resolve) => (release = resolve));
  await earlier;
  return task((waitMs) => {
    update(move, { turnAt: performance.now() + waitMs });
    release();
  }).finally(() => release());
}

/** Makes one transaction. On failure it tells the player why, and returns undefined. */
export const play = (calls: Call[], amend?: Amend) => playOrThrow(calls, { amend }).catch(tellFailure);

function tellFailure(error: unknown): undefined {
  notify(messageOf(error), "error");
}

/** The move is the active account's, unless another is given. */
export function playOrThrow(calls: Call[], { account, ...retrying }: Retrying & { account?: string }) {
  const move: Move = { id: randomId(), calls, sent: [] };
  clearError();
  const askedAt = Date.now();
  /** Returns false if another tab has signed the same bytes. */
  const reserve = (transaction: Transaction) => {
    if (!isTrusted(transaction.ledger)) throw new UntrustedLedger();
    // Another tab took the move over and told the player that it failed, so it must not be made now.
    if (!storedMoves().some(({ id }) => id === move.id))
      throw new Error(move.signing ? REFUSAL_MESSAGES.bad_nonce : NEVER_SIGNED);
    if (isStored(transaction)) return false;
    const signing = { transaction, seenBefore: longestSeen(transaction.ledger) };
    update(move, { calls: transaction.calls, signing });
    storeMove(move);
    move.sent.push(transaction);
    return true;
  };
  storeMove(move);
  return runToOutcome(move, async () => {
    await afterPaint();
    const sender = account ?? signingAccount(); // The player may switch accounts while the move is queued.
    return inQueue(move, async (onWait) => {
      if (Date.now() > askedAt + session.lifetimeMs) throw new Error(REFUSAL_MESSAGES.expired);
      return signAndSend({ account: sender, calls, onWait, ...retrying }, reserve).finally(() =>
        move.sent.push(...(retrying.attempts?.list() ?? [])),
      );
    });
  });
}

/** The key is loaded for each signing, since a browser can give its key up meanwhile. */
async function signAndSend(move: Omit<Submission, "sign">, reserve: (transaction: Transaction) => boolean) {
  const { id } = await knownLedger();
  let lostRaces = 0;
  const record = await signAndSubmit(session, {
    ...move,
    sign(fields) {
      const transaction = sign(signingKey(move.account), { ledger: id, ...fields });
      return reserve(transaction) ? transaction : undefined;
    },
    onLostRace() {
      if (++lostRaces >= RACES_BEFORE_NOTICE) notify(`${OUTRUN}. Still trying…`);
    },
  });
  if (lostRaces >= RACES_BEFORE_NOTICE) notify("Your move got through.");
  return record;
}

/** Takes over the undecided moves of earlier pages, and from now on those of any tab that closes. */
export function resumeMoves(): void {
  listenToTabs(isInThisTab, receiveOutcome);
  for (const move of others.peek()) if (move.signing) takeOver(move);
  others.subscribe((all) => all.forEach(({ id }) => void watch(id)));
  logChanges.subscribe(recheckFailures);
  askBeforeLeaving(() => ownMoves.peek().some(({ signing, failure }) => !signing && !failure));
}

const isInThisTab = (id: string) => ownMoves.peek().some((move) => move.id === id && !move.failure);

function receiveOutcome(move: SharedMove): void {
  if (!move.failure) noteMade(move);
  else if (!ownMoves.peek().some(({ id }) => id === move.id))
    ownMoves.value = [{ ...move, sent: [] }, ...ownMoves.value];
}

const watched = new Set<string>();

/** Takes a move over only when its own tab stops answering, since only that tab can sign it again. */
async function watch(id: string): Promise<void> {
  if (watched.has(id)) return;
  watched.add(id);
  const find = () => others.peek().find((move) => move.id === id);
  while (find() && (await isInOtherTab(id)));
  watched.delete(id);
  const abandoned = find();
  if (abandoned) takeOver(abandoned);
}

function takeOver(move: Move): void {
  runToOutcome(move, () => (move.signing ? resume(move) : Promise.reject(new Error(NEVER_SIGNED)))).catch(
    tellFailure,
  );
}

/** Sends the stored transaction. If the move's own tab has signed it again meanwhile, sends that version. */
async function resume(move: Move): Promise<EntryRecord | undefined> {
  const { transaction } = move.signing as Signing;
  move.sent.push(transaction);
  try {
    const record = await inQueue(move, (onWait) => submit(session, transaction, onWait));
    notify("Your pending move was made.");
    return record;
  } catch (error) {
    if (isRefusal(error, "bad_nonce") || (isRefusal(error, "expired") && isPaced(session, transaction)))
      await sleep(3 * RESEND_MS);
    if (isStored(transaction)) throw error;
    const signing = storedMoves().find(({ id }) => id === move.id)?.signing;
    return signing && resume(Object.assign(move, { signing }));
  }
}

async function runToOutcome(move: Move, settle: () => Promise<EntryRecord | undefined>) {
  ownMoves.value = [move, ...ownMoves.value];
  try {
    const record = await settle().catch(async (error: unknown) => {
      const logged = await untilAnswered(() => findInLog(session, move.sent));
      if (logged) return logged;
      throw error;
    });
    if (record) accept(move, record);
    dismiss(move);
    return record;
  } catch (error) {
    update(move, { failure: messageOf(error) });
    announceOutcome(move);
    throw error;
  }
}

/** While the node cannot be reached, a move stays undecided. */
async function untilAnswered<T>(ask: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await ask();
    } catch {
      await sleep(RESEND_MS);
    }
  }
}

function accept(move: Move, record: EntryRecord): void {
  // An earlier version of the move may be older than the log that was seen when the latest was signed.
  const isLatest = record.transaction.signature === move.signing?.transaction.signature;
  checkReceipt(record, isLatest ? (move.signing?.seenBefore ?? 0) : 0);
  // The listeners go first, so that no tab can offer to pay again for what this move has paid for.
  noteMade(move);
  announceOutcome({ ...move, failure: undefined });
}

/** Also removes the failures of earlier attempts at the same kind of move. */
function noteMade(move: SharedMove): void {
  for (const listener of madeListeners) listener(move.calls);
  const kindOf = ({ calls }: SharedMove) => calls.at(-1)?.call;
  ownMoves.value = ownMoves.value.filter((other) => !other.failure || kindOf(other) !== kindOf(move));
  noteLogChange();
}

/** A failed move may still reach the log: a replica can lag, and anyone can resend a refused move until it expires. */
const recheckFailures = throttled(RECHECK_MS, async () => {
  for (const move of ownMoves.peek().filter(({ failure }) => failure)) {
    const record = await findInLog(session, move.sent).catch(() => undefined);
    if (!record) continue;
    accept(move, record);
    notify("A move that had failed has been made after all.");
  }
});
