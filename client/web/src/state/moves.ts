// The player's own transactions, from the click to the receipt.

import { batch, signal } from "@preact/signals";
import { api, isRefusal, Refusal } from "../ledger/api";
import type { SigningKey } from "../ledger/keys";
import { entryText, sign } from "../ledger/transaction";
import type { Call, EntryRecord, Transaction } from "../ledger/types";
import { messageOf } from "../text";
import { deliver, ledger, nodeTime, paceEndsAt } from "./connection";
import { serialQueue, sleep } from "./timing";
import { notify } from "./toasts";
import { proveOwnMove } from "./verifier";
import { signingKey } from "./wallet";

const LIFETIME_MS = 120_000;
const NONCE_ATTEMPTS = 100;
const RESEND_MS = 1000;

export interface Move {
  calls: Call[];
  /** Why it failed. Until then it is pending; once accepted it is an entry, and no longer a move. */
  failure?: string;
}

export const moves = signal<Move[]>([]);

const inOrder = serialQueue();
const nextNonces = new Map<string, number>();

const PLAIN_WORDS: Record<string, string> = {
  stale_board: "The board moved on first. Your choice is kept, and previewed on the new board.",
  cell_alive: "That cell is already alive.",
  token_used: "That token has already been used.",
  not_token_owner: "That token is no longer yours.",
  insufficient_credits: "You do not have enough credits.",
  duplicate_game: "Another game already starts with that board.",
  expired: "The move took too long to reach the node, so it was not made.",
};

export function dismiss(move: Move): void {
  moves.value = moves.value.filter((other) => other !== move);
}

/** Makes one transaction. On failure it tells the player why, and gives nothing. */
export async function play(calls: Call[]): Promise<EntryRecord | undefined> {
  const move = { calls };
  moves.value = [move, ...moves.value];
  try {
    const key = signingKey();
    const record = await inOrder(() => commit(key, calls));
    batch(() => {
      deliver(record);
      dismiss(move);
    });
    void proveOwnMove(record.index, entryText(record));
    return record;
  } catch (error) {
    const failure =
      (error instanceof Refusal ? PLAIN_WORDS[error.problem.code] : undefined) ?? messageOf(error);
    moves.value = moves.value.map((other) => (other === move ? { calls, failure } : other));
    notify(failure, "error");
    return undefined;
  }
}

/**
 * Tabs share a wallet but no lock (plain HTTP has none), so they race for each nonce, and the loser
 * signs again. A random expiry keeps two tabs' identical moves from being one transaction.
 */
async function commit(key: SigningKey, calls: Call[]): Promise<EntryRecord> {
  if (!ledger.value) throw new Error("The node cannot be reached.");
  const { id } = ledger.value;
  let nonce = nextNonces.get(key.account) ?? (await api.account(key.account)).nonce;

  for (let attempt = 1; attempt <= NONCE_ATTEMPTS; attempt++) {
    const expires = nodeTime() + LIFETIME_MS + Math.floor((Math.random() * LIFETIME_MS) / 2);
    const transaction = sign(key, { ledger: id, nonce, expires, calls });
    try {
      const { receipt, resent } = await sendUntilAnswered(transaction, expires);
      nextNonces.set(key.account, ++nonce);
      if (resent || !receipt.duplicate) return { ...receipt, transaction };
    } catch (error) {
      if (!isRefusal(error, "bad_nonce")) throw error;
      nonce = error.problem.expected ?? nonce;
      await sleep(Math.random() * 10 * attempt);
    }
  }
  throw new Error("This wallet is busy elsewhere, so the move was not made. Try again.");
}

/** Without an answer the move may or may not have landed, and only the same bytes are safe to send. */
async function sendUntilAnswered(transaction: Transaction, expires: number) {
  for (let resent = false; ; resent = true) {
    try {
      return { receipt: await api.submit(transaction), resent };
    } catch (error) {
      const problem = error instanceof Refusal ? error.problem : undefined;
      const waitMs = problem?.retry_after_ms ?? RESEND_MS;
      if (problem?.status === 429 && isPaced(transaction)) {
        paceEndsAt.value = performance.now() + waitMs;
        throw new Error(`Too soon: on this node Infinite can next evolve in ${Math.ceil(waitMs / 1000)} s.`);
      }
      if (problem && problem.status < 500 && problem.status !== 429) throw error;
      if (nodeTime() > expires) {
        throw new Error(`${messageOf(error)} Your account's page will show whether the move was made.`);
      }
      await sleep(Math.min(waitMs, LIFETIME_MS));
    }
  }
}

const isPaced = ({ calls }: Transaction) =>
  Boolean(ledger.value?.pace_ms) && calls.some((call) => call.call === "evolve" && call.game === "infinite");
