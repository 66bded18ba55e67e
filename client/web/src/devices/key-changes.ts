// An account's keys share one nonce, so a key that keeps moving could starve a grant, or its own revocation. The change
// is therefore sent for a run of nonces at once. At most one revocation lands, since the key is unknown to the next.
// A grant takes every second nonce, so one that lands does not make way for the next.
import { findKey } from "../ledger/account-keys";
import { api } from "../ledger/api";
import type { CallOf } from "../ledger/calls";
import { Refusal } from "../ledger/http";
import type { SigningKey } from "../ledger/keys";
import { sign } from "../ledger/transaction";
import type { AccountKey, Problem, Transaction } from "../ledger/types";
import { nodeTime, noteLogChange } from "../state/connection";
import { LIFETIME_MS, noteAccepted, RESEND_MS } from "../state/submit";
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

type Grant = Omit<CallOf<"grant">, "call">;

const isGranted = (keys: AccountKey[], { key, role, until }: Grant) =>
  keys.some((each) => each.key === key && each.role === role && each.until === (until ?? null));

/** Returns the account's proved keys, with the new one. */
export async function grant(owner: SigningKey, granted: Grant): Promise<AccountKey[]> {
  const keys = await change(owner, { call: "grant", ...granted });
  if (!isGranted(keys, granted))
    throw new Error("The node accepted the grant, but its seal does not have the key.");
  return keys;
}

/** Returns once a seal proves that the key is gone. */
export async function revoke(owner: SigningKey, key: string): Promise<void> {
  if (findKey(await change(owner, { call: "revoke", key }), key))
    throw new Error("The node says that the key is revoked, but its seal still has it. Try again.");
}

type Change = CallOf<"grant" | "revoke">;

async function change(owner: SigningKey, call: Change): Promise<AccountKey[]> {
  const entry = await land(owner, call);
  noteLogChange();
  return provedKeys(owner.account, entry).catch((error: unknown) => {
    throw new Error(`The node says that it is done, but that is not proved. ${messageOf(error)}`);
  });
}

/** The last known nonce, and a run of `length` nonces, `step` apart, that is centred `drift` after it. */
function aim(known: number, drift: number, length: number, step: number): number[] {
  const first = Math.max(1, Math.floor(drift / step) - Math.floor(length / 2));
  return [known, ...Array.from({ length }, (_, i) => known + step * (first + i))];
}

/** Returns the change's entry, or undefined if the node says that it was made already, as after a lost reply. */
async function land(owner: SigningKey, call: Change): Promise<number | undefined> {
  const { id: ledger } = await trustedLedger();
  const [deadline, seenBefore] = [Date.now() + PATIENCE_MS, longestSeen(ledger)];
  // A refusal gives the nonce too, so a node that limits this address's reads stops nothing.
  let { nonce: known } = await api
    .account(owner.account)
    .load()
    .catch(() => ({ nonce: 0 }));
  const reportedKeys = () =>
    api
      .keys(owner.account)
      .load()
      .catch(() => []);
  let [drift, length, misses] = [0, 0, 0];

  while (Date.now() < deadline) {
    await afterPaint();
    const [startedAt, expires] = [performance.now(), nodeTime() + LIFETIME_MS];
    const run = aim(known, drift, length, call.call === "grant" ? 2 : 1).map((nonce) =>
      sign(owner, { ledger, nonce, expires, calls: [call] }),
    );
    const results = await api.submitBatch(run, newestCheckpoint(ledger)).catch((error: unknown) => {
      if (error instanceof Refusal) return [error.problem];
      return [];
    });
    for (const [i, result] of results.entries()) {
      if ("code" in result) continue;
      const transaction = run[i] as Transaction;
      noteAccepted(transaction);
      checkReceipt({ ...result, transaction }, seenBefore);
      return result.index;
    }
    const problems = results as Problem[];
    if (problems.some(({ code }) => code === "unknown_key")) return undefined;
    // 408 means that the run took too long to upload.
    const fatal = problems.find(
      (each) => each.code !== "bad_nonce" && each.status !== 408 && !isPassing(each),
    );
    if (fatal) throw new Refusal(fatal);
    // No refusal shows that a grant has landed.
    if (call.call === "grant" && isGranted(await reportedKeys(), call)) return undefined;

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
    "It did not get through in five minutes, so the account’s keys may be as before. Try again.",
  );
}
