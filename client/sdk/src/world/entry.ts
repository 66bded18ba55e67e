// An entry is read from its proved text, because a node's JSON can hold more than that text shows.
import { entryText, idOf } from "../ledger/transaction.js";
import type { Call, EntryRecord, GameEvent, GameId, KeyRole } from "../ledger/types.js";
import { Violation } from "../ledger/violation.js";

/** A transaction that is proved to be in the signed log. */
export type Entry = Pick<EntryRecord, "index" | "id" | "time" | "transaction" | "events">;

const ENTRY =
  /^(\S+ transaction\nledger (\w+)\nsender (\w+)\n(?:signer (\w+)\n)?nonce (\d+)\n(?:expires (\d+)\n)?([^]*))signature (\w+)\ntime (\d+)\n([^]*)$/;

const gameOf = (word: string): GameId => (word === "infinite" ? word : Number(word));

const wordsOf = (lines: string) =>
  lines
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split(" "));

function spawnOf([rule, ...rows]: string[]) {
  return { call: "spawn", rule, rows: rows.length <= 53 ? rows.map(Number) : rows } as const;
}

function callOf([word, ...fields]: string[]): Call {
  const [first = "", second = "", third] = fields;
  const call = word as Call["call"] | "spawn_claimed";
  switch (call) {
    case "evolve":
      return { call, game: gameOf(first) };
    case "expect":
      return { call, game: gameOf(first), generation: Number(second), ...(third && { board_hash: third }) };
    case "give_life":
      return { call, token: Number(first), row: Number(second), col: Number(third) };
    case "spawn":
      return spawnOf(fields);
    case "spawn_claimed":
      return { ...spawnOf(fields.slice(1)), salt: first };
    case "claim":
      return { call, hash: first };
    case "grant":
      return { call, key: first, role: second as KeyRole, ...(third && { until: Number(third) }) };
    case "revoke":
      return { call, key: first };
    case "send_token":
      return { call, token: Number(first), to: second };
    case "send_credits":
      return { call, amount: Number(first), to: second };
  }
}

function eventOf([word, first = "", second = "", third = ""]: string[]): GameEvent {
  const event = word as GameEvent["event"];
  switch (event) {
    case "evolved":
      return { event, game: gameOf(first), generation: Number(second), board_hash: third };
    case "revived":
      return { event, game: "infinite", generation: Number(first), board_hash: second };
    case "spawned":
      return {
        event,
        game: Number(first),
        generation: 0,
        board_hash: second,
        ...(third && { claimed: Number(third) }),
      };
  }
}

/** Requires that the record's text has been proved. */
export function entryOf(record: EntryRecord): Entry {
  const [
    ,
    signed = "",
    ledger = "",
    sender = "",
    signer,
    nonce,
    expires,
    calls = "",
    signature = "",
    time,
    events = "",
  ] = ENTRY.exec(entryText(record)) ?? [];
  if (!signed) throw new Violation(`The node has signed entry ${record.index}, which is malformed.`);
  return {
    index: record.index,
    id: idOf(signed),
    time: Number(time),
    transaction: {
      ledger,
      sender,
      ...(signer && { signer }),
      nonce: Number(nonce),
      ...(expires && { expires: Number(expires) }),
      calls: wordsOf(calls).map(callOf),
      signature,
    },
    events: wordsOf(events).map(eventOf),
  };
}
