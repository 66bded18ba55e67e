// An account's keys share one nonce, so a key that keeps moving could starve a grant, or its own revocation. The change
// is therefore sent for a run of nonces at once. At most one revocation lands, since the key is unknown to the next.
// A grant takes every second nonce, so one that lands does not make way for the next.
import { findKey } from "../ledger/account-keys.js";
import type { CallOf } from "../ledger/calls.js";
import { isTemporary, Refusal, retryDelayMs } from "../ledger/http.js";
import type { SigningKey } from "../ledger/keys.js";
import { sign } from "../ledger/transaction.js";
import type { AccountKey, EntryRecord, Problem, Transaction } from "../ledger/types.js";
import { sleep } from "../timing.js";
import { unlessFinal, Unproved } from "./proved.js";
import type { Session } from "./session.js";
import { noteAccepted, RESEND_MS } from "./submit.js";

const PATIENCE_IN_LIFETIMES = 2.5;
const SHORTEST_RUN = 64;
/** With the last known nonce, that fills a batch. */
const LONGEST_RUN = 999;
/** A node waits 10 s for a request, so a run that takes longer than this does not grow. */
const SLOW_RUN_MS = 4000;

export type KeyChange = CallOf<"grant" | "revoke">;

export type Grant = Omit<CallOf<"grant">, "call">;

const isGranted = (keys: AccountKey[], { key, role, until }: Grant) =>
  keys.some((each) => each.key === key && each.role === role && each.until === (until ?? null));

/** Returns the account's proved keys, if they show the change. */
export function requireChanged(keys: AccountKey[], call: KeyChange): AccountKey[] {
  if (call.call === "grant" && !isGranted(keys, call))
    throw new Unproved("The node accepted the grant, but its seal does not have the key.");
  if (call.call === "revoke" && findKey(keys, call.key))
    throw new Unproved("The node says that the key is revoked, but its seal still has it. Try again.");
  return keys;
}

/** The last known nonce, and a run of `length` nonces, `step` apart, that is centred `drift` after it. */
function aim(known: number, drift: number, length: number, step: number): number[] {
  const first = Math.max(1, Math.floor(drift / step) - Math.floor(length / 2));
  return [known, ...Array.from({ length }, (_, i) => known + step * (first + i))];
}

/** Returns the change's entry, or undefined if the node says that it was made already, as after a lost reply. */
export async function sendKeyChange(
  session: Session,
  owner: SigningKey,
  call: KeyChange,
  api = session.api,
): Promise<EntryRecord | undefined> {
  const { lifetimeMs } = session;
  const { id: ledger } = await session.trustedLedger();
  const deadline = Date.now() + PATIENCE_IN_LIFETIMES * lifetimeMs;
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
    await session.pause?.();
    const [startedAt, expires] = [performance.now(), session.nodeTime() + lifetimeMs];
    const run = aim(known, drift, length, call.call === "grant" ? 2 : 1).map((nonce) =>
      sign(owner, { ledger, nonce, expires, calls: [call] }),
    );
    const results = await session.send(run).catch((error: unknown) => {
      unlessFinal(error);
      return error instanceof Refusal ? [error.problem] : [];
    });
    for (const [i, result] of results.entries()) {
      if ("code" in result) continue;
      const transaction = run[i] as Transaction;
      noteAccepted(session, transaction);
      return { ...result, transaction };
    }
    const problems = results as Problem[];
    if (problems.some(({ code }) => code === "unknown_key")) return undefined;
    // 408 means that the run took too long to upload.
    const fatal = problems.find(
      (each) => each.code !== "bad_nonce" && each.status !== 408 && !isTemporary(each),
    );
    if (fatal) throw new Refusal(fatal);
    // No refusal shows that a grant has landed.
    if (call.call === "grant" && isGranted(await reportedKeys(), call)) return undefined;

    const expected = problems.findLast(({ code }) => code === "bad_nonce")?.expected;
    if (typeof expected !== "number") {
      length = Math.floor(length / 2);
      await sleep(Math.min(retryDelayMs(problems[0], RESEND_MS), lifetimeMs));
      continue;
    }
    [drift, known] = [expected - known, expected];
    // A longer run takes longer, and so drifts further. So a length is tried again with its own drift before it grows.
    const mayGrow = misses++ % 3 === 0 && performance.now() - startedAt < SLOW_RUN_MS;
    length = Math.min(LONGEST_RUN, Math.max(SHORTEST_RUN, mayGrow ? 2 * length : length));
  }
  throw new Unproved("It did not get through in time, so the account’s keys may be as before. Try again.");
}
