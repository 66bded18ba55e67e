// Entries and records, for a step that cannot go on until they are proved.
import { StorageFailure } from "../errors.js";
import { keysOfRecord } from "../ledger/account-keys.js";
import type { Inclusion } from "../ledger/proof.js";
import type { RecordKey } from "../ledger/records.js";
import { entryText } from "../ledger/transaction.js";
import type { AccountKey, EntryRecord } from "../ledger/types.js";
import { Violation } from "../ledger/violation.js";
import { number } from "../text.js";
import { sleep } from "../timing.js";
import type { Session } from "./session.js";

const LOOKUPS = 10;
const FIRST_SEAL_POLL_MS = 150;
const SEAL_POLL_MS = 700;
const SEAL_WAIT_MS = 28_000;

/** The node has not been caught lying, but it has given no proof that counts. */
export class Unproved extends Error {
  override name = "Unproved";
}

/** Asks several times, since a replica may not have the entry yet. `what` is what the node said that it holds. */
export async function provedEntry(
  session: Session,
  index: number,
  what: string,
  holds: (text: string) => boolean,
): Promise<Inclusion> {
  await session.trustedLedger();
  for (let lookup = 0; lookup < LOOKUPS; lookup++) {
    if (lookup > 0) await sleep(150 * lookup);
    const log = await session.askLog({ entries: [String(index)] }).catch(unlessFinal);
    const entry = log?.entry(String(index));
    if (!entry) continue;
    if (holds(entry.text)) return entry;
    throw new Violation(`The node said that ${what} is in entry ${number(index)}, and it is not.`);
  }
  throw new Unproved(`The node gave no proof that ${what} is in its log.`);
}

export const proveMove = (session: Session, record: EntryRecord, what: string) =>
  provedEntry(session, record.index, what, (text) => text === entryText(record));

/** For `catch`, where any other failure is worth another try. */
export function unlessFinal(error: unknown): undefined {
  if (error instanceof Violation || error instanceof StorageFailure) throw error;
}

/** Waits for a seal of `size`, which is the log's present size or else `atLeast`. The last seal may still be smaller. */
export async function sealedRecord(session: Session, about: RecordKey, waitMs: number, atLeast = 0) {
  const founding = await session.trustedLedger();
  const ask = () => session.askLog({ records: [about] });
  let log = await ask();
  let seal = await log.seal(founding.id);
  const size = Math.max(log.checkpoint.size, atLeast);
  const isWaiting = () => !seal || seal.checkpoint.size < size || !log.record(about, seal);
  for (let poll = 1, waitedMs = 0; waitedMs < waitMs && isWaiting(); poll++) {
    const delayMs = Math.min(SEAL_POLL_MS, poll * FIRST_SEAL_POLL_MS);
    await sleep(delayMs);
    waitedMs += delayMs;
    log = await ask();
    seal = await log.seal(founding.id);
  }
  const record = seal && log.record(about, seal);
  if (!seal || !record) throw new Unproved("The node has no seal that can prove it yet.");
  return { founding, seal, record, size };
}

/**
 * A record's fields, under a seal that meets the player's policy and covers the log as it is now, and `entry`. It has
 * none if there is no such record. `at` is the last entry that the seal covers.
 */
export async function provedRecord(session: Session, about: RecordKey, what: string, entry = 0) {
  const waitMs = Math.min(SEAL_WAIT_MS, session.lifetimeMs);
  const { founding, seal, record, size } = await sealedRecord(session, about, waitMs, entry + 1);
  if (seal.checkpoint.size < size)
    throw new Unproved(`The node’s seal is behind, so ${what} cannot be proved yet. Try again later.`);
  const signers = await session.policy().evaluate(founding.key, ...seal.notes);
  if (typeof signers === "string")
    throw new Unproved(`The seal does not meet your policy, so ${what} cannot be proved. ${signers}`);
  return { fields: record.fields, at: seal.checkpoint.size - 1 };
}

export async function provedKeys(session: Session, account: string, entry?: number): Promise<AccountKey[]> {
  const { fields } = await provedRecord(session, `keys ${account}`, "the account’s keys", entry);
  return keysOfRecord(account, fields);
}
