// A wallet's moves. They go one at a time, because a move that was signed for a later nonce could still land after it
// had been signed again for an earlier one.
import { findKey } from "../ledger/account-keys.js";
import { isRefusal, ownRefusal, Refusal } from "../ledger/http.js";
import { sign } from "../ledger/transaction.js";
import type { AccountKey, Call, EntryRecord, Transaction } from "../ledger/types.js";
import { Violation } from "../ledger/violation.js";
import { requireChanged, sendKeyChange } from "../session/key-changes.js";
import { provedKeys, proveMove } from "../session/proved.js";
import { NoClaims } from "../session/spawn.js";
import { findInLog, signAndSubmit, type Retrying } from "../session/submit.js";
import { messageOf } from "../text.js";
import { queue } from "../timing.js";
import type { Connection } from "./connection.js";
import type { Wallet } from "./wallet.js";

const MAX_EXPIRIES = 3;

/** The node gave neither a proved receipt nor a refusal. At most one of `transactions` is in its log. */
export class Undecided extends Error {
  override name = "Undecided";

  constructor(
    readonly transactions: Transaction[],
    cause: unknown,
  ) {
    super(`It is not known whether the move was made. ${messageOf(cause)}`, { cause });
  }
}

export class Mover {
  readonly #inTurn = queue();

  constructor(
    private readonly connection: Connection,
    readonly wallet: Wallet,
  ) {}

  /** `callsOf` runs when the earlier moves are decided. */
  play(callsOf: () => Call[] | Promise<Call[]>, retrying: Retrying = {}): Promise<EntryRecord> {
    return this.#inTurn(async () => this.#land(await callsOf(), retrying));
  }

  /** Returns when the moves that have been asked for so far are decided. */
  settled(): Promise<void> {
    return this.#inTurn(() => Promise.resolve());
  }

  /** It waits neither for other moves nor for reads, since it may be urgent. Returns the account's proved keys. */
  async revoke(key: string): Promise<AccountKey[]> {
    const { connection, wallet } = this;
    const call = { call: "revoke", key } as const;
    const listed = await connection.once
      .keys(wallet.account)
      .load()
      .catch(() => undefined);
    const record = await sendKeyChange(connection, wallet, call, connection.once);
    // After a lost reply, the node refuses a revocation just as it does for a mistyped key.
    if (!record && listed && !findKey(listed, key))
      throw ownRefusal("unknown_key", "That is not one of the account’s keys.");
    return requireChanged(await provedKeys(connection, wallet.account, record?.index), call);
  }

  async #land(calls: Call[], { amend, attempts }: Retrying): Promise<EntryRecord> {
    const { connection, wallet } = this;
    const signed: Transaction[] = [];
    let expiries = 0;
    try {
      return await signAndSubmit(connection, {
        account: wallet.account,
        calls,
        attempts,
        async amend(refused, problem) {
          if (problem.code !== "expired") return amend?.(refused, problem);
          return ++expiries < MAX_EXPIRIES ? refused : undefined;
        },
        sign(fields) {
          signed.push(sign(wallet, { ledger: connection.founding.id, ...fields }));
          return signed.at(-1);
        },
      });
    } catch (error) {
      if (error instanceof Violation || signed.length === 0) throw error;
      if (isRefusal(error, "wrong_ledger")) await connection.refresh();
      // Even after a refusal, an earlier request may have got through.
      const logged = await this.#provedIfLogged([...signed, ...(attempts?.list() ?? [])]).catch(
        (cause: unknown) => {
          throw cause instanceof Violation ? cause : new Undecided(signed, cause);
        },
      );
      if (logged) return logged;
      const isRefused = error instanceof NoClaims || (error instanceof Refusal && error.problem.status < 500);
      throw isRefused ? error : new Undecided(signed, error);
    }
  }

  async #provedIfLogged(signed: Transaction[]): Promise<EntryRecord | undefined> {
    const logged = await findInLog(this.connection, signed);
    if (logged) await proveMove(this.connection, logged, "your move");
    return logged;
  }
}
