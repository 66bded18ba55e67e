// An account's keys share one nonce, so a stolen key that keeps moving could starve its own revocation. The revocation
// is therefore sent for a run of nonces at once. At most one lands, since the key is unknown to the next.
import { findKey } from "../ledger/account-keys";
import { api } from "../ledger/api";
import { Refusal } from "../ledger/http";
import type { SigningKey } from "../ledger/keys";
import { sign } from "../ledger/transaction";
import type { Problem, Transaction } from "../ledger/types";
import { nodeTime, noteLogChange } from "../state/connection";
import { LIFETIME_MS, RESEND_MS } from "../state/submit";
import { afterPaint, sleep } from "../state/timing";
import { messageOf } from "../text";
import { longestSeen, newestCheckpoint, trustedLedger } from "../trust/identity";
import { checkReceipt } from "../trust/receipts";
import { provedKeys } from "../trust/sealed-records";

const PATIENCE_MS = 5 * 60_000;
const SHORTEST_RUN = 64;
/** With the last known nonce, that fills a batch. */
const LONGEST_RUN = 999;
/** A node waits 10 s for a request, so a run that takes longer than this does not grow. */
const SLOW_RUN_MS = 4000;

const isPassing = ({ status }: Problem) => status === 429 || status >= 500;

/** Returns once a seal proves that the key is gone. */
export async function revoke(owner: SigningKey, key: string): Promise<void> {
  const entry = await land(owner, key);
  noteLogChange();
  const keys = await provedKeys(owner.account, entry).catch((error: unknown) => {
    throw new Error(`The node says that the key is revoked, but that is not proved. ${messageOf(error)}`);
  });
  if (findKey(keys, key))
    throw new Error("The node says that the key is revoked, but its seal still has it. Try again.");
}

/** The last known nonce, and a run of `length` that is centred `drift` after it. */
function aim(known: number, drift: number, length: number): number[] {
  const first = known + Math.max(1, drift - Math.floor(length / 2));
  return [known, ...Array.from({ length }, (_, i) => first + i)];
}

/** Returns the revocation's entry, or undefined if the node says that the key is gone, as after a lost reply. */
async function land(owner: SigningKey, key: string): Promise<number | undefined> {
  const { id: ledger } = await trustedLedger();
  const [deadline, seenBefore] = [Date.now() + PATIENCE_MS, longestSeen(ledger)];
  // A refusal gives the nonce too, so a node that limits this address's reads stops nothing.
  let { nonce: known } = await api
    .account(owner.account)
    .load()
    .catch(() => ({ nonce: 0 }));
  let [drift, length, misses] = [0, 0, 0];

  while (Date.now() < deadline) {
    await afterPaint();
    const [startedAt, expires] = [performance.now(), nodeTime() + LIFETIME_MS];
    const run = aim(known, drift, length).map((nonce) =>
      sign(owner, { ledger, nonce, expires, calls: [{ call: "revoke", key }] }),
    );
    const results = await api.submitBatch(run, newestCheckpoint(ledger)).catch((error: unknown) => {
      if (error instanceof Refusal) return [error.problem];
      return [];
    });
    for (const [i, result] of results.entries()) {
      if ("code" in result) continue;
      checkReceipt({ ...result, transaction: run[i] as Transaction }, seenBefore);
      return result.index;
    }
    const problems = results as Problem[];
    if (problems.some(({ code }) => code === "unknown_key")) return undefined;
    // 408 means that the run took too long to upload.
    const fatal = problems.find(
      (each) => each.code !== "bad_nonce" && each.status !== 408 && !isPassing(each),
    );
    if (fatal) throw new Refusal(fatal);

    const expected = problems.findLast(({ code }) => code === "bad_nonce")?.expected;
    if (typeof expected !== "number") {
      length = Math.floor(length / 2);
      await sleep(Math.min(problems[0]?.retry_after_ms ?? RESEND_MS, LIFETIME_MS));
      continue;
    }
    [drift, known] = [expected - known, expected];
    // A longer run takes longer, and so drifts further. So a length is tried again with its own drift before it grows.
    const mayGrow = misses++ % 3 === 0 && performance.now() - startedAt < SLOW_RUN_MS;
    length = Math.min(LONGEST_RUN, Math.max(SHORTEST_RUN, mayGrow ? 2 * length : length));
  }
  throw new Error(
    "The revocation did not get through in five minutes, so the key may still work. Try again.",
  );
}
