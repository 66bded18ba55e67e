// Gets a move into the log at most once. A browser may resend a request by itself, so the page cannot know how often a
// move was sent. It therefore resends the same bytes, and signs again only when those can never be accepted.

import { api } from "../ledger/api";
import { factsOf } from "../ledger/calls";
import { isRefusal, Refusal } from "../ledger/http";
import { entryText, sign, signedText } from "../ledger/transaction";
import type { Call, EntryRecord, Problem, Transaction } from "../ledger/types";
import { askConsistentLog } from "../trust/history";
import { newestCheckpoint, trustedLedger } from "../trust/identity";
import { knownLedger, ledger, nodeTime } from "./connection";
import { sleep } from "./timing";
import { notify } from "./toasts";
import { signingKey } from "./wallet";

export const LIFETIME_MS = 120_000;
export const RESEND_MS = 1000;
const LIFETIME_SPREAD_MS = 60_000;
/** A move that waits in line is resent this often, to learn early if it must be signed again. */
const IN_LINE_ASK_MS = 2500;
const NONCE_ATTEMPTS = 100;
const NONCE_LOOKUPS = 10;
const RACES_BEFORE_NOTICE = 4;
const OUTRUN = "Another device or bot of your account keeps moving first";

/** Called when a move is waiting in line for its turn at Infinite, with the least time until that turn. */
export type OnWait = (waitMs: number) => void;

/** Returns other calls to try after a refusal, or undefined to give up. */
export type Amend = (calls: Call[], refusal: Problem) => Promise<Call[] | undefined>;

/** The signed versions of a move that the player can ask for again, in any tab. At most one gets into the log. */
export interface Attempts {
  list: () => Transaction[];
  add: (transaction: Transaction) => void;
}

export interface Retrying {
  amend?: Amend;
  attempts?: Attempts;
}

const nextNonces = new Map<string, number>();

export const noteAccepted = ({ sender, nonce }: Transaction) => nextNonces.set(sender, nonce + 1);

/**
 * An account's devices and tabs race for each nonce, and the loser signs again. The key is loaded for each
 * signing, since a browser can give its key up meanwhile. `reserve` gets each transaction before it is sent, and
 * returns false if another tab has signed the same bytes.
 */
export async function signAndSubmit(
  account: string,
  calls: Call[],
  reserve: (transaction: Transaction) => boolean,
  onWait: OnWait,
  { amend, attempts }: Retrying,
): Promise<EntryRecord> {
  const { id } = await knownLedger();
  const readNonce = async () => (await api.account(account).load()).nonce;
  const earlier = () => attempts?.list() ?? [];
  /** The nonce of an earlier attempt is never skipped, until another move is proved to have used it. */
  const withoutSkipping = (next: number, used = -1) =>
    Math.min(next, ...earlier().flatMap(({ nonce }) => (nonce > used ? nonce : [])));
  let nonce = withoutSkipping(nextNonces.get(account) ?? (await readNonce()));
  const signings: Transaction[] = [];
  let lostRaces = 0;

  for (let attempt = 1; attempt <= NONCE_ATTEMPTS; attempt++) {
    if (attempts && !earlier().some((each) => each.nonce === nonce)) await requireReached(account, nonce);
    const transaction = sign(signingKey(account), { ledger: id, nonce, expires: randomExpiry(), calls });
    if (!reserve(transaction)) continue;
    signings.push(transaction);
    attempts?.add(transaction);
    try {
      const record = await submit(transaction, onWait);
      if (lostRaces >= RACES_BEFORE_NOTICE) notify("Your move got through.");
      return record;
    } catch (error) {
      nextNonces.delete(account);
      // It expired while waiting in line. Signing again is safe, because a nonce can be used only once.
      if (isRefusal(error, "expired") && isPaced(transaction)) continue;
      if (!(error instanceof Refusal)) throw error;
      if (error.problem.code !== "bad_nonce") {
        // The refusal may be false, so the amended move keeps the nonce, and only one of the two can land.
        const amended = await amend?.(calls, error.problem);
        if (!amended) throw error;
        calls = amended;
        continue;
      }
      const { expected = nonce } = error.problem;
      // With a lower nonce the move could land twice: first that version, and then this one.
      if (expected < nonce || !(await isNonceTaken(transaction, [...signings, ...earlier()]))) break;
      if (attempt === NONCE_ATTEMPTS)
        throw new Error(
          `${OUTRUN}, so this move was not made. Stop it, or revoke its key on the Devices page.`,
        );
      if (++lostRaces >= RACES_BEFORE_NOTICE) notify(`${OUTRUN}. Still trying…`);
      // Another device may have moved on while that was being proved.
      nonce = withoutSkipping(Math.max(expected, await readNonce().catch(() => 0)), nonce);
    }
  }
  throw new Error("The node refused this move as out of order.");
}

/** The expiry is random, so that identical moves from two tabs are different transactions. */
function randomExpiry(): number {
  const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
  return nodeTime() + LIFETIME_MS + (random % LIFETIME_SPREAD_MS);
}

/** Sends the same bytes until the node accepts or refuses them. A `duplicate` receipt counts as accepted. */
export async function submit(transaction: Transaction, onWait: OnWait): Promise<EntryRecord> {
  for (;;) {
    try {
      const receipt = await api.submit(transaction, newestCheckpoint(transaction.ledger));
      noteAccepted(transaction);
      return { ...receipt, transaction };
    } catch (error) {
      const problem = error instanceof Refusal ? error.problem : undefined;
      if (problem && problem.status < 500 && problem.status !== 429) throw error;
      const waitMs = problem?.retry_after_ms ?? RESEND_MS;
      const paced = problem?.status === 429 && isPaced(transaction);
      if (paced) onWait(waitMs);

      if (nodeTime() > (transaction.expires ?? 0) + (paced ? IN_LINE_ASK_MS : 0)) throw error;
      await sleep(Math.min(waitMs, paced ? IN_LINE_ASK_MS : LIFETIME_MS));
    }
  }
}

/** Assumes that the node has a pace until it has said otherwise. */
export const isPaced = ({ calls }: { calls: Call[] }) =>
  ledger.value?.pace_ms !== 0 && calls.some((call) => factsOf(call).isPaced);

const isSame = (one: Transaction, other: Transaction) => signedText(one) === signedText(other);

type NonceOf = Pick<Transaction, "sender" | "nonce">;

async function loggedWithNonceOf({ sender, nonce }: NonceOf): Promise<EntryRecord | undefined> {
  const { items } = await api.transactions(sender, { limit: 1, cursor: String(nonce) }).load();
  return items.find(({ transaction: other }) => other.sender === sender && other.nonce === nonce);
}

/** Finds the entry of any signed version of a move. A refusal does not prove that an earlier request failed too. */
export async function findInLog(signings: Transaction[]): Promise<EntryRecord | undefined> {
  for (const latest of new Map(signings.map((signing) => [signing.nonce, signing])).values()) {
    const logged = await loggedWithNonceOf(latest);
    if (logged && signings.some((signing) => isSame(signing, logged.transaction))) return logged;
  }
  return undefined;
}

async function isInSignedLog(record: EntryRecord): Promise<boolean> {
  const index = String(record.index);
  const log = await askConsistentLog(await trustedLedger(), { entries: [index] });
  return log.entry(index)?.text === entryText(record);
}

/**
 * Whether the signed log has another move with this nonce. Only that proves that this one cannot be made. The other's
 * signature would not, since a node can sign a move with a key of its own as the signer.
 */
async function isNonceTaken(transaction: NonceOf, signings: Transaction[]): Promise<boolean> {
  for (let lookup = 0; lookup < NONCE_LOOKUPS; lookup++) {
    await sleep(100 * lookup); // A replica may not have it yet.
    const other = await loggedWithNonceOf(transaction).catch(() => undefined);
    if (!other) continue;
    if (signings.some((own) => isSame(other.transaction, own))) return false;
    if (await isInSignedLog(other).catch(() => false)) return true;
  }
  return false;
}

/** An attempt that is signed with a nonce from the future could land after another attempt has. */
async function requireReached(sender: string, nonce: number): Promise<void> {
  if (nonce === 0 || (await isNonceTaken({ sender, nonce: nonce - 1 }, []))) return;
  nextNonces.delete(sender);
  throw new Error("The node gave no proof of this account’s last move.");
}
