// Proves that a claim, or the spawn under it, is in the signed log. No request here identifies the start.
import { proofFile, type Inclusion } from "../ledger/proof";
import { entryText } from "../ledger/transaction";
import type { EntryRecord } from "../ledger/types";
import { Violation } from "../ledger/violation";
import type { ClaimProof } from "../state/claims";
import { sleep } from "../state/timing";
import { number } from "../text";
import { raiseAlarm } from "./alarms";
import { hasLine } from "./checks";
import { askConsistentLog } from "./history";
import { trustedLedger } from "./identity";

const LOOKUPS = 10;

/** Asks several times, since a replica may not have the entry yet. `what` is what the node said that it holds. */
async function provedEntry(
  index: number,
  what: string,
  holds: (text: string) => boolean,
): Promise<Inclusion> {
  const founding = await trustedLedger();
  for (let lookup = 0; lookup < LOOKUPS; lookup++) {
    await sleep(150 * lookup);
    try {
      const entry = (await askConsistentLog(founding, { entries: [String(index)] })).entry(String(index));
      if (!entry) continue;
      if (holds(entry.text)) return entry;
      throw new Violation(`The node said that ${what} is in entry ${number(index)}, and it is not.`);
    } catch (error) {
      if (!(error instanceof Violation)) continue;
      raiseAlarm(error);
      throw error;
    }
  }
  throw new Error(`The node gave no proof that ${what} is in its log.`);
}

export async function proveClaim(hash: string, index: number): Promise<ClaimProof> {
  const { id } = await trustedLedger();
  const entry = await provedEntry(index, "your claim", (text) => hasLine(text, `claim ${hash}`));
  return { ledger: id, index, text: proofFile(entry) };
}

export const proveSpawn = (record: EntryRecord) =>
  provedEntry(record.index, "your spawn", (text) => text === entryText(record));
