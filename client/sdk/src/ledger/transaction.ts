import { sha256 } from "@noble/hashes/sha2";
import { hex } from "@scure/base";
import { factsOf, factsOfEvent } from "./calls.js";
import type { SigningKey } from "./keys.js";
import type { Balance, Call, EntryRecord, GameEvent, Transaction, UnsignedTransaction } from "./types.js";

export const MAX_CALLS = 64;

/** Line breaks are replaced, so that a field from the node cannot add a line. */
export const lines = (...all: (string | false)[]) =>
  all.map((line) => (line ? `${line.replaceAll("\n", " ")}\n` : "")).join("");

/** So are spaces, so that it cannot stand for two fields. */
const words = (...all: (string | number)[]) =>
  all.map((word) => String(word).replaceAll(" ", "\ufffd")).join(" ");

export const hasLine = (text: string, line: string) => text.includes(`\n${line}\n`);

/** The id of a transaction's signed text, or of the ledger that a genesis starts. */
export const idOf = (text: string) => hex.encode(sha256(text));

export function signedText({ ledger, sender, signer, nonce, expires, calls }: UnsignedTransaction): string {
  const isVersion2 = signer !== undefined || calls.some((call) => factsOf(call).isVersion2);
  return lines(
    `lifeledger/${isVersion2 ? 2 : 1} transaction`,
    `ledger ${ledger}`,
    `sender ${sender}`,
    signer !== undefined && `signer ${signer}`,
    `nonce ${nonce}`,
    expires !== undefined && `expires ${expires}`,
    ...calls.map(callLine),
  );
}

export function sign(key: SigningKey, fields: Omit<UnsignedTransaction, "sender" | "signer">): Transaction {
  const unsigned = { ...fields, sender: key.account, signer: key.signer };
  return { ...unsigned, signature: hex.encode(key.sign(signedText(unsigned))) };
}

/** The bytes that the log must hold for a record to be true. */
export function entryText({ transaction, time, events }: EntryRecord): string {
  const outcome = lines(`signature ${transaction.signature}`, `time ${time}`, ...events.map(eventLine));
  return signedText(transaction) + outcome;
}

function callLine(call: Call): string {
  const { name = call.call, fields } = factsOf(call);
  return words(name, ...fields);
}

function eventLine(event: GameEvent): string {
  const claimed = event.claimed === undefined ? [] : [event.claimed];
  return words(event.event, ...factsOfEvent(event).fields, event.board_hash, ...claimed);
}

export const NOTHING_HELD: Balance = { nonce: 0, credits: 0, tokens: 0, unused_tokens: 0, games: 0 };

/** What a transaction adds to an account. It cannot tell the change in unused tokens. */
export function effectOn(account: string, { sender, calls }: Transaction, spawnCost: number) {
  const own = Number(sender === account);
  const effect = { nonce: own, credits: 0, tokens: 0 };
  for (const call of calls) {
    const { gain, recipient } = factsOf(call, spawnCost);
    const share = own - Number(recipient === account);
    effect.credits += share * (gain.credits ?? 0);
    effect.tokens += share * (gain.tokens ?? 0);
  }
  return effect;
}

export const concerns = (account: string, { sender, calls }: Transaction) =>
  sender === account || calls.some((call) => factsOf(call).recipient === account);
