import { idOf, signedText } from "../ledger/transaction.js";
import type { EntryRecord } from "../ledger/types.js";

/** A transaction that is proved to be in the signed log. */
export type Entry = Pick<EntryRecord, "index" | "id" | "time" | "transaction" | "events">;

/** Keeps the fields that the entry's text proves. */
export const entryOf = ({ index, time, transaction, events }: EntryRecord): Entry => ({
  index,
  id: idOf(signedText(transaction)),
  time,
  transaction,
  events,
});
