// A program's session with one node: it retries, pins the key, and proves each receipt before it returns.
import { platform } from "#platform";
import { orUndefined, StorageFailure } from "../errors.js";
import { apiAt, type Api } from "../ledger/api.js";
import { readFounding, type Founding } from "../ledger/founding.js";
import { isRefusal, isTemporary, Refusal, request, retryDelayMs, Unreachable } from "../ledger/http.js";
import { openCheckpoint, requireLogKey } from "../ledger/note.js";
import { pastedPolicy, Policy } from "../ledger/policy.js";
import type { Questions, SignedLog } from "../ledger/signed-log.js";
import { entryText } from "../ledger/transaction.js";
import type { LedgerInfo, Transaction } from "../ledger/types.js";
import { Violation } from "../ledger/violation.js";
import { History, ShorterLog, type Hints, type StoredCheckpoint } from "../session/history.js";
import { Unproved } from "../session/proved.js";
import { LIFETIME_MS, type Session } from "../session/session.js";
import { number } from "../text.js";
import { queue, sleep } from "../timing.js";
import { requireKnown, textOf, wholeNumber, type Text } from "./arguments.js";
import { pin, UntrustedLedger } from "./pin.js";
import { itemOf, type Storage } from "./storage.js";
import type { Wallet } from "./wallet.js";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;
/** A wrong address should fail soon, but a node that is just starting should be met. */
const FIRST_CONTACT_MS = 3000;

export interface Options {
  /** Without one, the world can only be read. */
  wallet?: Wallet;
  /** The ledger's verifier key, from a source that you trust. Without it, the first key at this address is pinned. */
  key?: string;
  /** The contents of a policy file, which names the validators and witnesses that must have signed what is read. */
  policy?: Text;
  /** A folder, or an object like `localStorage`. The default is `~/.local/share/lifeledger/sdk`, or `localStorage`. */
  storage?: Storage | string;
  /** How long a request is tried again while the node is unreachable, busy or behind. The default is two minutes. */
  timeoutMs?: number;
}

/** Whether the node is unreachable or busy. */
export const isOutage = (error: unknown) =>
  error instanceof Unreachable || (error instanceof Refusal && isTemporary(error.problem));

async function retrying<T>(
  timeoutMs: number,
  task: () => Promise<T>,
  signal?: AbortSignal | null,
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (let delayMs = FIRST_RETRY_MS; ; delayMs = Math.min(LONGEST_RETRY_MS, 2 * delayMs)) {
    try {
      return await task();
    } catch (error) {
      const waitMs = retryDelayMs(error instanceof Refusal ? error.problem : undefined, delayMs);
      const isWorthIt = isOutage(error) || error instanceof ShorterLog;
      if (!isWorthIt || signal?.aborted || performance.now() + waitMs > deadline) throw error;
      await sleep(waitMs, signal);
    }
  }
}

const patientApi = (url: string, timeoutMs: number) =>
  apiAt(url, (target, as, init) => retrying(timeoutMs, () => request(target, as, init), init?.signal));

function baseOf(address: string | URL): string {
  const url = orUndefined(() => new URL(address));
  // The address is not shown, since it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search)
    throw new TypeError("A node’s address looks like http://127.0.0.1:8620, with no password or query.");
  return url.origin + url.pathname.replace(/\/+$/, "");
}

export class Connection implements Session {
  readonly api: Api;
  readonly nextNonces = new Map<string, number>();
  /** For requests that their caller repeats in its own way. */
  readonly once: Api;
  readonly lifetimeMs: number;
  readonly #history: History;
  /** Two replies that were checked at the same time would not be checked against each other. */
  readonly #inTurn = queue();
  readonly #policy: Policy;
  #info: LedgerInfo;
  #clockOffsetMs: number;

  static async open(address: string | URL, options: Options): Promise<Connection> {
    requireKnown(options, "wallet", "key", "policy", "storage", "timeoutMs");
    const url = baseOf(address);
    const key = options.key === undefined ? undefined : requireLogKey(options.key.trim());
    const policy = new Policy(
      options.policy === undefined ? undefined : pastedPolicy(textOf(options.policy, "A policy")),
    );
    const timeoutMs = wholeNumber(options.timeoutMs ?? LIFETIME_MS, "timeoutMs", 1000);
    if (options.storage === "") throw new TypeError("The storage’s folder is an empty text.");
    const storage = typeof options.storage === "object" ? options.storage : platform.storage(options.storage);

    const api = patientApi(url, timeoutMs);
    const info = await patientApi(url, FIRST_CONTACT_MS)
      .ledger.load()
      .catch((cause: unknown) => {
        if (cause instanceof Refusal && isOutage(cause)) return api.ledger.load();
        throw new Unreachable(`No Lifeledger node answers at ${url}.`, { cause });
      });
    if (!(info.protocol >= 2))
      throw new Error(`The node at ${url} is too old: this library needs protocol 2.`);
    const founding = await readFounding(api, info);
    const storageOfLedger = pin(storage, url, founding.key, key);
    // It is stored by key, so that neither another address nor a new genesis can hide a rewritten history.
    const checkpoint = itemOf(storageOfLedger, "checkpoint", founding.key);
    const note = checkpoint.get();
    if (note !== undefined && !(await openCheckpoint(note, founding.key).catch(() => false)))
      throw new StorageFailure(`The storage’s item “${checkpoint.name}” is damaged. Delete it.`);
    const connection = new Connection(url, founding, storageOfLedger, timeoutMs, checkpoint, policy, info);
    await connection.askLog({});
    return connection;
  }

  private constructor(
    readonly url: string,
    readonly founding: Founding,
    readonly storage: Storage,
    private readonly timeoutMs: number,
    checkpoint: StoredCheckpoint,
    policy: Policy,
    info: LedgerInfo,
  ) {
    [this.api, this.once] = [patientApi(url, timeoutMs), apiAt(url)];
    // Whoever sees a signed move can use it until it expires, so more patience must not make that longer.
    this.lifetimeMs = Math.min(timeoutMs, LIFETIME_MS);
    this.#history = new History(this.once, founding, checkpoint);
    this.#policy = policy;
    [this.#info, this.#clockOffsetMs] = [info, info.time - Date.now()];
  }

  readonly info = () => this.#info;
  readonly nodeTime = () => Date.now() + this.#clockOffsetMs;
  readonly policy = () => this.#policy;
  readonly trustedLedger = () => Promise.resolve(this.founding);

  /** The size of the longest log that this connection has seen. */
  get size(): number {
    return this.#history.newest?.size ?? 0;
  }

  /** Learns the node's clock and pace again. Throws if the address now serves another ledger. */
  async refresh(api = this.api): Promise<void> {
    const { key, time, pace_ms } = await api.ledger.load();
    this.#requireSameKey(key);
    [this.#info, this.#clockOffsetMs] = [{ ...this.#info, pace_ms }, time - Date.now()];
  }

  #requireSameKey(served: string): void {
    if (served !== this.founding.key) throw new UntrustedLedger(this.url, this.founding.key, served);
  }

  readonly #refreshIfPossible = () => this.refresh(this.once).catch(() => undefined);

  readonly askLog = (questions: Questions) =>
    retrying(this.timeoutMs, () => this.#ask(questions), questions.signal);

  async #ask(questions: Questions, hints?: Hints): Promise<SignedLog> {
    try {
      return await this.#inTurn(() => this.#history.ask(questions, hints));
    } catch (error) {
      // A successor's checkpoints are not forgeries.
      const served = error instanceof Violation && (await this.once.ledger.load().catch(() => undefined));
      if (served) this.#requireSameKey(served.key);
      throw error;
    }
  }

  /** A receipt that is not proved counts as a lost reply, so the caller sends the same bytes again. */
  readonly send = async (transactions: Transaction[]) => {
    const { size } = this;
    const { results, proofs } = await this.once
      .submit(transactions, this.#history.newest?.note, size)
      .catch(async (error: unknown) => {
        // The node may have been restarted with a pace.
        if (isRefusal(error, "rate_limited") && this.#info.pace_ms === 0) await this.#refreshIfPossible();
        throw error;
      });
    // The clocks may have drifted apart.
    if (results.some((result) => "code" in result && result.code === "expired"))
      await this.#refreshIfPossible();
    let offered = proofs;
    for (const [i, result] of results.entries()) {
      if ("code" in result) continue;
      const move = {
        index: result.index,
        text: entryText({ ...result, transaction: transactions[i] as Transaction }),
      };
      const earlyMove = !result.duplicate && move.index < size ? move : undefined;
      const log = await this.#ask({ entries: [String(move.index)] }, { offered, earlyMove });
      const logged = log.entry(String(move.index));
      if (!logged) throw new Unproved("The node gave no proof that your move is in its log.");
      if (logged.text !== move.text)
        throw new Violation(`The node said that your move is entry ${number(move.index)}, and it is not.`);
      offered = undefined;
    }
    return results;
  };
}
