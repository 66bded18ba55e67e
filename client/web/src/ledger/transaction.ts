import { sha256 } from "@noble/hashes/sha2";
import { hex } from "@scure/base";
import { isSigned, type SigningKey } from "./keys";
import type { Call, EntryRecord, GameEvent, Transaction, UnsignedTransaction } from "./types";

export const MAX_CALLS = 64;

/** A field from the node cannot add a line of its own. */
const lines = (...all: (string | false)[]) =>
  all.map((line) => (line ? `${line.replaceAll("\n", " ")}\n` : "")).join("");

/** The id of a transaction's signed text, or of the ledger that a genesis starts. */
export const idOf = (text: string) => hex.encode(sha256(text));

export function signedText({ ledger, sender, nonce, expires, calls }: UnsignedTransaction): string {
  return lines(
    "lifeledger/1 transaction",
    `ledger ${ledger}`,
    `sender ${sender}`,
    `nonce ${nonce}`,
    expires !== undefined && `expires ${expires}`,
    ...calls.map(callLine),
  );
}

export function sign(key: SigningKey, fields: Omit<UnsignedTransaction, "sender">): Transaction {
  const unsigned = { ...fields, sender: key.account };
  return { ...unsigned, signature: hex.encode(key.sign(signedText(unsigned))) };
}

export const isAuthentic = (transaction: Transaction) =>
  isSigned(signedText(transaction), hex.decode(transaction.signature), hex.decode(transaction.sender));

/** The bytes that the log must hold for a record to be true. */
export function entryText({ transaction, time, events }: EntryRecord): string {
  const outcome = lines(`signature ${transaction.signature}`, `time ${time}`, ...events.map(eventLine));
  return signedText(transaction) + outcome;
}

function callLine(call: Call): string {
  switch (call.call) {
    case "evolve":
      return `evolve ${call.game}`;
    case "expect":
      return `expect ${call.game} ${call.generation}${call.board_hash ? ` ${call.board_hash}` : ""}`;
    case "give_life":
      return `give_life ${call.token} ${call.row} ${call.col}`;
    case "spawn":
      return `spawn ${call.rule ?? "B3/S23"} ${call.rows.join(" ")}`;
    case "send_token":
      return `send_token ${call.token} ${call.to}`;
    case "send_credits":
      return `send_credits ${call.amount} ${call.to}`;
  }
}

function eventLine({ event, game, generation, board_hash }: GameEvent): string {
  const subject = {
    evolved: `${game} ${generation}`,
    revived: game === "infinite" && generation,
    spawned: game,
  }[event];
  return `${event} ${String(subject)} ${board_hash}`;
}
