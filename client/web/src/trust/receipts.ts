// A receipt says that a move is in the log. It is stored until that has been proved or disproved.
import { signal } from "@preact/signals";
import { entryText } from "@sdk/ledger/transaction";
import type { EntryRecord } from "@sdk/ledger/types";
import { storage } from "../state/storage";
import { number } from "../text";
import { textCheck } from "./checks";
import { pendingCheckOf, watch } from "./pending-checks";

export interface Receipt {
  index: number;
  text: string;
  /** The size of the longest log that the browser had seen when it signed the move. */
  seenBefore: number;
}

export const awaitedReceipts = signal<Receipt[]>([]);
/** The entry indexes of the receipts that were proved during this visit. */
export const provedReceipts = signal<number[]>([]);
const followed = new Set<string>();

function follow(name: string, receipt: Receipt): void {
  const { index, text } = receipt;
  followed.add(name);
  const onDecided = (isTrue: boolean) => {
    storage.remove(name);
    awaitedReceipts.value = awaitedReceipts.value.filter((other) => other !== receipt);
    if (isTrue) provedReceipts.value = [...provedReceipts.value, index];
    release();
  };
  const what = `your move as entry ${number(index)}`;
  const release = watch(pendingCheckOf({ ...textCheck(index, text), key: name, what, onDecided }));
  awaitedReceipts.value = [...awaitedReceipts.value, receipt];
}

export function checkReceipt(record: EntryRecord, seenBefore: number): void {
  const receipt = { index: record.index, text: entryText(record), seenBefore };
  const name = `receipt:${record.transaction.ledger}:${record.transaction.signature}`;
  if (followed.has(name)) return;
  storage.set(name, JSON.stringify(receipt));
  follow(name, receipt);
}

/** Resumes checking the receipts of earlier visits. Those of a previous ledger do not apply to its successor. */
export function resumeReceipts(ledgerId: string): void {
  const prefix = `receipt:${ledgerId}:`;
  for (const name of storage.list(prefix).map((rest) => prefix + rest)) {
    const text = storage.get(name);
    if (text && !followed.has(name)) follow(name, JSON.parse(text) as Receipt);
  }
}
