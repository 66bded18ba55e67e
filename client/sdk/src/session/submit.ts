// Gets a move into the log at most once. A browser may resend a request by itself, so a client cannot know how often a
// move was sent. It therefore resends the same bytes, and signs again only when at most one version can be accepted.
import { factsOf } from "../ledger/calls.js";
import { isRefusal, isTemporary, ownRefusal, Refusal, retryDelayMs } from "../ledger/http.js";
import { entryText, signedText } from "../ledger/transaction.js";
import type { Call, EntryRecord, Problem, Receipt, Transaction } from "../ledger/types.js";
import { randomBelow } from "../life/random.js";
import { sleep } from "../timing.js";
import { unlessFinal, Unproved } from "./proved.js";
import type { Session } from "./session.js";

export const RESEND_MS = 1000;
/** A move that waits in line is resent this often, to learn early if it must be signed again. */
const IN_LINE_ASK_MS = 2500;
/** Under a pace, an address gives life to at most this many cells in each interval. */
const CELLS_PER_PACE = 63;
const NONCE_ATTEMPTS = 100;
const NONCE_LOOKUPS = 10;

export const OUTRUN = "Another device or bot of your account keeps moving first";

/**
 * Called when a move is waiting for the node's pace, with the estimated time until its turn at Infinite, or until it
 * may give life.
 */
export type OnWait = (waitMs: number) => void;

/** Returns other calls to try after a refusal, or undefined to give up. */
export type Amend = (calls: Call[], refusal: Problem) => Promise<Call[] | undefined>;

/** The signed versions of a move that the player can ask for again, in any tab or process. At most one gets into the log. */
export interface Attempts {
  list: () => Transaction[];
  add: (transaction: Transaction) => void;
}

export interface Retrying {
  amend?: Amend;
  attempts?: Attempts;
}

export interface Submission extends Retrying {
  account: string;
  calls: Call[];
  /** Signs one version of the move. Returns undefined to ask for another expiry, if these bytes are not new. */
  sign: (fields: Pick<Transaction, "nonce" | "expires" | "calls">) => Transaction | undefined;
  onWait?: OnWait;
  /** Called each time that another move of the account has taken the nonce. */
  onLostRace?: () => void;
}

export const noteAccepted = ({ nextNonces }: Session, { sender, nonce }: Transaction) =>
  nextNonces.set(sender, nonce + 1);

/** An account's devices, tabs and bots race for each nonce, and the loser signs again. */
export async function signAndSubmit(
  session: Session,
  { account, calls, sign, onWait, onLostRace, amend, attempts }: Submission,
): Promise<EntryRecord> {
  const { api, nextNonces } = session;
  const readNonce = async () => (await api.account(account).load()).nonce;
  const earlier = () => attempts?.list() ?? [];
  /** The nonce of an earlier attempt is never skipped, until another move is proved to have used it. */
  const withoutSkipping = (next: number, used = -1) =>
    Math.min(next, ...earlier().flatMap(({ nonce }) => (nonce > used ? nonce : [])));
  let nonce = withoutSkipping(nextNonces.get(account) ?? (await readNonce()));
  const signings: Transaction[] = [];

  for (let attempt = 1; attempt <= NONCE_ATTEMPTS; attempt++) {
    if (attempts && !earlier().some((each) => each.nonce === nonce))
      await requireReached(session, account, nonce);
    const transaction = sign({ nonce, expires: randomExpiry(session), calls });
    if (!transaction) continue;
    signings.push(transaction);
    attempts?.add(transaction);
    let hasWaited = false;
    try {
      return await submit(session, transaction, (waitMs) => {
        hasWaited = true;
        onWait?.(waitMs);
      });
    } catch (error) {
      nextNonces.delete(account);
      // It expired while waiting in line. Signing again is safe, because a nonce can be used only once.
      if (isRefusal(error, "expired") && (hasWaited || isPaced(session, transaction))) continue;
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
      if (expected < nonce || !(await isNonceTaken(session, transaction, [...signings, ...earlier()]))) break;
      if (attempt === NONCE_ATTEMPTS)
        throw ownRefusal("bad_nonce", `${OUTRUN}, so this move was not made. Stop it, or revoke its key.`);
      onLostRace?.();
      // Another device may have moved on while that was being proved.
      nonce = withoutSkipping(Math.max(expected, await readNonce().catch(() => 0)), nonce);
    }
  }
  throw new Unproved("The node refused this move as out of order.");
}

/** The expiry is random, so that identical moves from two tabs or processes are different transactions. */
const randomExpiry = ({ nodeTime, lifetimeMs }: Session) =>
  nodeTime() + lifetimeMs + randomBelow(lifetimeMs / 2);

/** Sends the same bytes until the node accepts or refuses them. A `duplicate` receipt counts as accepted. */
export async function submit(
  session: Session,
  transaction: Transaction,
  onWait?: OnWait,
): Promise<EntryRecord> {
  for (;;) {
    try {
      const [result] = (await session.send([transaction])) as [Receipt | Problem];
      if ("code" in result) throw new Refusal(result);
      noteAccepted(session, transaction);
      return { ...result, transaction };
    } catch (error) {
      const problem = error instanceof Refusal ? error.problem : undefined;
      unlessFinal(error);
      if (problem && !isTemporary(problem)) throw error;
      const waitMs = retryDelayMs(problem, RESEND_MS);
      const { evolves, cells } = pacedCalls(session, transaction);
      const paced = problem?.status === 429 && evolves + cells > 0;
      // A node with a pace never takes these, however long they wait.
      if (paced && (evolves > 1 || cells > CELLS_PER_PACE)) throw error;
      if (paced) onWait?.(problem.turn_in_ms ?? waitMs);

      if (session.nodeTime() > (transaction.expires ?? 0) + (paced ? IN_LINE_ASK_MS : 0)) throw error;
      await sleep(Math.min(waitMs, paced ? IN_LINE_ASK_MS : session.lifetimeMs));
    }
  }
}

/** Counts the calls that a pace limits. Assumes that the node has a pace until it has said otherwise. */
function pacedCalls({ info }: Session, { calls }: { calls: Call[] }) {
  const limited = info()?.pace_ms === 0 ? [] : calls;
  return {
    evolves: limited.filter((call) => factsOf(call).isPaced).length,
    cells: limited.filter(({ call }) => call === "give_life").length,
  };
}

/** Whether the move needs a turn at Infinite. */
export const isPaced = (session: Session, move: { calls: Call[] }) => pacedCalls(session, move).evolves > 0;

const isSame = (one: Transaction, other: Transaction) => signedText(one) === signedText(other);

type NonceOf = Pick<Transaction, "sender" | "nonce">;

async function loggedWithNonceOf(
  { api }: Session,
  { sender, nonce }: NonceOf,
): Promise<EntryRecord | undefined> {
  const { items } = await api.transactions(sender, { limit: 1, cursor: String(nonce) }).load();
  return items.find(({ transaction: other }) => other.sender === sender && other.nonce === nonce);
}

/** Finds the entry of any signed version of a move. A refusal does not prove that an earlier request failed too. */
export async function findInLog(session: Session, signings: Transaction[]): Promise<EntryRecord | undefined> {
  for (const latest of new Map(signings.map((signing) => [signing.nonce, signing])).values()) {
    const logged = await loggedWithNonceOf(session, latest);
    if (logged && signings.some((signing) => isSame(signing, logged.transaction))) return logged;
  }
  return undefined;
}

async function isInSignedLog(session: Session, record: EntryRecord): Promise<boolean> {
  const index = String(record.index);
  const log = await session.askLog({ entries: [index] });
  return log.entry(index)?.text === entryText(record);
}

/**
 * Whether the signed log has another move with this nonce. Only that proves that this one cannot be made. The other's
 * signature would not, since a node can sign a move with a key of its own as the signer.
 */
async function isNonceTaken(
  session: Session,
  transaction: NonceOf,
  signings: Transaction[],
): Promise<boolean> {
  for (let lookup = 0; lookup < NONCE_LOOKUPS; lookup++) {
    if (lookup > 0) await sleep(100 * lookup); // A replica may not have it yet.
    const other = await loggedWithNonceOf(session, transaction).catch(() => undefined);
    if (!other) continue;
    if (signings.some((own) => isSame(other.transaction, own))) return false;
    if (await isInSignedLog(session, other).catch(unlessFinal)) return true;
  }
  return false;
}

/** An attempt that is signed with a nonce from the future could land after another attempt has. */
async function requireReached(session: Session, sender: string, nonce: number): Promise<void> {
  if (nonce === 0 || (await isNonceTaken(session, { sender, nonce: nonce - 1 }, []))) return;
  session.nextNonces.delete(sender);
  throw new Unproved("The node gave no proof of this account’s last move.");
}
