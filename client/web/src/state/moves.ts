// The player's own moves, from the click to the receipt. One that is signed is stored until it is decided, so it
// outlasts the page.

import { batch, signal } from "@preact/signals";
import { isRefusal, Refusal } from "../ledger/api";
import { entryText } from "../ledger/transaction";
import type { Call, EntryRecord, Problem, Transaction } from "../ledger/types";
import { messageOf } from "../text";
import { deliver } from "./connection";
import { isTrusted, Unfollowed } from "./identity";
import { isPaced, land, LIFETIME_MS, RESEND_MS, signAndLand, type OnWait } from "./landing";
import { storage } from "./storage";
import { serialQueue, sleep } from "./timing";
import { notify } from "./toasts";
import { longestSeen, proveOwnMove } from "./verifier";
import { signingKey } from "./wallet";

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
  /** While it is in line: the earliest that its turn can come, by `performance.now()`. */
  turnAt?: number;
  /** Why it failed. Once accepted it is an entry, and no longer a move. */
  failure?: string;
}

export const moves = signal<Move[]>([]);

const inOrder = serialQueue();

const PLAIN_WORDS: Record<string, string> = {
  stale_board: "The board moved on first. Your choice is kept, and previewed on the new board.",
  cell_alive: "That cell is already alive.",
  token_used: "That token has already been used.",
  not_token_owner: "That token is no longer yours.",
  insufficient_credits: "You do not have enough credits.",
  duplicate_game: "Another game already starts with that board.",
  expired: "The move took too long to reach the node, so it was not made.",
  wrong_ledger: "The move was signed for the ledger that was here before, and is not in this one.",
  bad_nonce: "Another move of this wallet went first, so this one was not made.",
};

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
      return [{ id, calls: signing.transaction.calls, signing }];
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
  const move: Move = { id: crypto.getRandomValues(new Uint32Array(2)).join("-"), calls };
  const askedAt = Date.now();
  const claim = (transaction: Transaction) => {
    if (!isTrusted(transaction.ledger)) throw new Unfollowed();
    // A tab that took it up has told the player that it failed, so it must not land now.
    if (move.signing && !isStored(move.signing.transaction)) throw new Error(PLAIN_WORDS.bad_nonce);
    if (isStored(transaction)) return false;
    update(move, { signing: { transaction, seenBefore: longestSeen(transaction.ledger) } });
    storage.set(`move:${move.id}`, JSON.stringify(move.signing));
    return true;
  };
  return seeThrough(move, () => {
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
}

/** Its own tab may still be open, and only that may sign it again. So this follows whatever is stored. */
async function resume(move: Move): Promise<EntryRecord | undefined> {
  const { transaction } = move.signing as Signing;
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
    const record = await settle();
    batch(() => {
      if (record) deliver(record);
      dismiss(move);
    });
    if (!record) return undefined;
    storage.remove(`move:${move.id}`);
    void proveOwnMove(record.index, entryText(record), move.signing?.seenBefore ?? 0);
    return record;
  } catch (error) {
    const failure =
      (error instanceof Refusal ? PLAIN_WORDS[error.problem.code] : undefined) ?? messageOf(error);
    storage.remove(`move:${move.id}`);
    update(move, { failure });
    notify(failure, "error");
    return undefined;
  }
}
