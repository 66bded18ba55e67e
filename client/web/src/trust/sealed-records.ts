// Reads a record from a seal, for a step that cannot go on until the record is proved.
import { keysOfRecord } from "../ledger/account-keys";
import { api } from "../ledger/api";
import type { RecordKey } from "../ledger/records";
import type { AccountKey } from "../ledger/types";
import { Violation } from "../ledger/violation";
import { readAgain } from "../state/reads";
import { sleep } from "../state/timing";
import { raiseAlarm } from "./alarms";
import { askConsistentLog } from "./history";
import { trustedLedger } from "./identity";
import { policy } from "./policies";

const SEAL_POLL_MS = 700;
const POLLS_FOR_KEYS = 40;

/** Polls for a seal of `size`, which is the log's present size or else `atLeast`. The last seal may still be smaller. */
export async function sealedRecord(about: RecordKey, polls: number, atLeast = 0) {
  const founding = await trustedLedger();
  const ask = () => askConsistentLog(founding, { records: [about] });
  let log = await ask();
  let seal = await log.seal(founding.id);
  const size = Math.max(log.checkpoint.size, atLeast);
  for (let poll = 1; poll < polls && (seal?.checkpoint.size ?? 0) < size; poll++) {
    await sleep(SEAL_POLL_MS);
    log = await ask();
    seal = await log.seal(founding.id);
  }
  const record = seal && log.record(about, seal);
  if (!seal || !record) throw new Error("The node has no seal that can prove it yet.");
  return { founding, seal, record, size };
}

/** The account's keys, under a seal that meets the player's policy and covers the log as it is now, and `entry`. */
export async function provedKeys(account: string, entry = 0): Promise<AccountKey[]> {
  // The list on the screen may be about to be outdated.
  void readAgain(api.keys(account).key);
  const { founding, seal, record, size } = await sealedRecord(
    `keys ${account}`,
    POLLS_FOR_KEYS,
    entry + 1,
  ).catch((error: unknown) => {
    if (error instanceof Violation) raiseAlarm(error);
    throw error;
  });
  if (seal.checkpoint.size < size)
    throw new Error(
      "The node’s seal is behind, so the account’s keys cannot be proved yet. Try again later.",
    );
  const signers = await policy.peek().evaluate(founding.key, ...seal.notes);
  if (typeof signers === "string")
    throw new Error(
      `The account’s keys cannot be proved, because the seal does not meet your policy. ${signers}`,
    );
  return keysOfRecord(account, record.fields);
}
