// A wallet's moves. They go one at a time, because a move that was signed for a later nonce could still land after it
// had been signed again for an earlier one.
import { Refusal } from "../ledger/http.js";
import { sign } from "../ledger/transaction.js";
import type { AccountKey, Call, EntryRecord, Transaction } from "../ledger/types.js";
import { Violation } from "../ledger/violation.js";
import { requireChanged, sendKeyChange, type KeyChange } from "../session/key-changes.js";
import { provedKeys, proveMove, unlessViolation } from "../session/proved.js";
import { findInLog, isPaced, signAndSubmit, type Amend, type Retrying } from "../session/submit.js";
import { messageOf } from "../text.js";
import { queue } from "../timing.js";
import type { Connection } from "./connection.js";
import { UntrustedLedger } from "./pin.js";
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

  /** It does not wait for other moves, since a revocation may be urgent. */
  async changeKeys(call: KeyChange): Promise<{ keys: AccountKey[]; isNew: boolean }> {
    const record = await sendKeyChange(this.connection, this.wallet, call);
    const keys = await provedKeys(this.connection, this.wallet.account, record?.index);
    return { keys: requireChanged(keys, call), isNew: record !== undefined };
  }

  async #land(calls: Call[], { amend, attempts }: Retrying): Promise<EntryRecord> {
    const { connection, wallet } = this;
    const signed: Transaction[] = [];
    let expiries = 0;
    const amendOrRenew: Amend = async (refused, problem) => {
      if (!["expired", "rate_limited", "wrong_ledger"].includes(problem.code))
        return amend?.(refused, problem);
      // The node may have been restarted with a pace, or as a successor.
      if (problem.code !== "expired") await connection.refresh();
      if (problem.code === "wrong_ledger") return undefined;
      const isInLine = problem.code === "rate_limited" && isPaced(connection, { calls: refused });
      return isInLine || ++expiries < MAX_EXPIRIES ? refused : undefined;
    };
    try {
      return await signAndSubmit(connection, {
        account: wallet.account,
        calls,
        attempts,
        amend: amendOrRenew,
        sign(fields) {
          signed.push(sign(wallet, { ledger: connection.founding.id, ...fields }));
          return signed.at(-1);
        },
      });
    } catch (error) {
      if (error instanceof Violation || error instanceof UntrustedLedger || signed.length === 0) throw error;
      // Even after a refusal, an earlier request may have got through.
      const logged = await findInLog(connection, [...signed, ...(attempts?.list() ?? [])]).catch(
        unlessViolation,
      );
      if (logged) return proveMove(connection, logged, "your move").then(() => logged);
      const isRefused = error instanceof Refusal && error.problem.status < 500;
      throw isRefused ? error : new Undecided(signed, error);
    }
  }
}
