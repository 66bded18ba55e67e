// The player's own moves, from the click to the receipt. One that is signed is stored until it is decided, so it
// outlasts the page.

import { signal } from "@preact/signals";
import { isRefusal, PLAIN_WORDS, Refusal } from "../ledger/http";
import type { Call, EntryRecord, Problem, Transaction } from "../ledger/types";
import { messageOf } from "../text";
import { isTrusted, longestSeen, Unfollowed } from "../trust/identity";
import { holdToReceipt } from "../trust/receipts";
import { hearNews, news } from "./connection";
import { findLanded, isPaced, land, LIFETIME_MS, RESEND_MS, signAndLand, type OnWait } from "./landing";
import { storage } from "./storage";
import { afterPaint, serialQueue, sleep, throttled } from "./timing";
import { clearError, notify } from "./toasts";
import { signingKey } from "./wallet";

const SECOND_LOOK_MS = 3000;

interface Signing {
  transaction: Transaction;
  /** The most entries that the browser had seen by then, so it cannot land among them. */
  seenBefore: number;
}

export interface Move {
  id: string;
  calls: Call[];
  /** The latest. Until there is one the move waits its turn, and would go with the page. */
  signing?: Signing;
  /** All that have been sent. At most one lands. */
  sent: Transaction[];
  /** While it is in line: the earliest that its turn can come, by `performance.now()`. */
  turnAt?: number;
  /** Why it failed. Once accepted it is an entry, and no longer a move. */
  failure?: string;
}

export const moves = signal<Move[]>([]);

const inOrder = serialQueue();

export function dismiss({ id }: Move): void {
  moves.value = moves.value.filter((other) => other.id !== id);
}

function update(move: Move, change: Partial<Move>): void {
  Object.assign(move, change);
  moves.value = [...moves.value];
}

const storedMoves = (): Move[] =>
  storage.list("move:").flatMap((id) => {
    try {
      const signing = JSON.parse(storage.get(`move:${id}`) ?? "") as Signing;
      return [{ id, calls: signing.transaction.calls, signing, sent: [] }];
    } catch {
      return []; // Another tab has just seen it through.
    }
  });

const isStored = ({ signature }: Transaction) =>
  storedMoves().some(({ signing }) => signing?.transaction.signature === signature);

/** Moves go one at a time, but one that waits in line lets the others pass. */
function inTurn<T>(move: Move, task: (onWait: OnWait) => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const run = (release: () => void) => {
      const onWait = (waitMs: number) => {
        update(move, { turnAt: performance.now() + waitMs });
        release();
      };
      void task(onWait).then(resolve, reject).finally(release);
    };
    void inOrder(() => new Promise<void>(run));
  });
}

/** Other calls to try after a refusal, or nothing. */
type Amend = (calls: Call[], refusal: Problem) => Call[] | undefined;

/** Makes one transaction. On failure it tells the player why, and gives nothing. */
export function play(calls: Call[], amend?: Amend): Promise<EntryRecord | undefined> {
  const move: Move = { id: crypto.getRandomValues(new Uint32Array(2)).join("-"), calls, sent: [] };
  clearError();
  const askedAt = Date.now();
  const claim = (transaction: Transaction) => {
    if (!isTrusted(transaction.ledger)) throw new Unfollowed();
    // A tab that took it up has told the player that it failed, so it must not land now.
    if (move.signing && !isStored(move.signing.transaction)) throw new Error(PLAIN_WORDS.bad_nonce);
    if (isStored(transaction)) return false;
    update(move, { signing: { transaction, seenBefore: longestSeen(transaction.ledger) } });
    storage.set(`move:${move.id}`, JSON.stringify(move.signing));
    move.sent.push(transaction);
    return true;
  };
  return seeThrough(move, async () => {
    await afterPaint();
    const key = signingKey();
    return inTurn(move, async (onWait) => {
      if (Date.now() > askedAt + LIFETIME_MS) throw new Error(PLAIN_WORDS.expired);
      for (;;) {
        try {
          return await signAndLand(key, move.calls, claim, onWait);
        } catch (error) {
          const amended = error instanceof Refusal && amend?.(move.calls, error.problem);
          if (!amended) throw error;
          update(move, { calls: amended });
        }
      }
    });
  });
}

/** Takes up what earlier pages left undecided. */
export function resumeMoves(): void {
  for (const move of storedMoves()) void seeThrough(move, () => resume(move));
  news.subscribe(lookAgainAtFailures);
  addEventListener("beforeunload", (event) => {
    if (moves.peek().some(({ signing, failure }) => !signing && !failure)) event.preventDefault();
  });
}

/** Its own tab may still be open, and only that may sign it again. So this follows whatever is stored. */
async function resume(move: Move): Promise<EntryRecord | undefined> {
  const { transaction } = move.signing as Signing;
  move.sent.push(transaction);
  try {
    const record = await inTurn(move, (onWait) => land(transaction, onWait));
    notify("Your pending move was made.");
    return record;
  } catch (error) {
    if (isRefusal(error, "bad_nonce") || (isRefusal(error, "expired") && isPaced(transaction)))
      await sleep(3 * RESEND_MS);
    if (isStored(transaction)) throw error;
    const signing = storedMoves().find(({ id }) => id === move.id)?.signing;
    return signing && resume(Object.assign(move, { signing }));
  }
}

async function seeThrough(move: Move, settle: () => Promise<EntryRecord | undefined>) {
  moves.value = [move, ...moves.value];
  try {
    const record = await settle().catch(async (error: unknown) => {
      const landed = await untilAnswered(() => findLanded(move.sent));
      if (landed) return landed;
      throw error;
    });
    if (record) accept(move, record);
    dismiss(move);
    return record;
  } catch (error) {
    storage.remove(`move:${move.id}`);
    update(move, { failure: messageOf(error) });
    notify(messageOf(error), "error");
    return undefined;
  }
}

/** While the node cannot be asked, a move is neither made nor failed. */
async function untilAnswered<T>(ask: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await ask();
    } catch {
      await sleep(RESEND_MS);
    }
  }
}

/** The failures of earlier tries go with it. */
function accept(move: Move, record: EntryRecord): void {
  holdToReceipt(record, move.signing?.seenBefore ?? 0);
  storage.remove(`move:${move.id}`);
  const kindOf = ({ calls }: Move) => calls.at(-1)?.call;
  moves.value = moves.value.filter((other) => !other.failure || kindOf(other) !== kindOf(move));
  hearNews();
}

/** A replica may have a move only later, and a refused one can be sent again by anyone until it expires. */
const lookAgainAtFailures = throttled(SECOND_LOOK_MS, async () => {
  for (const move of moves.peek().filter(({ failure }) => failure)) {
    const record = await findLanded(move.sent).catch(() => undefined);
    if (!record) continue;
    accept(move, record);
    notify("A move that had failed has been made after all.");
  }
});
