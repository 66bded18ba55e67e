import type { Api } from "../ledger/api.js";
import type { Founding } from "../ledger/founding.js";
import type { Policy } from "../ledger/policy.js";
import type { Questions, SignedLog } from "../ledger/signed-log.js";
import type { LedgerInfo, Problem, Receipt, Transaction } from "../ledger/types.js";

/** A transaction expires about this long after it is signed. */
export const LIFETIME_MS = 120_000;

/** What the steps in this folder need of a client. The web app has one session, and so does each `World`. */
export interface Session {
  api: Api;
  lifetimeMs: number;
  /** Each account's next nonce, as far as the client's own moves show it. */
  nextNonces: Map<string, number>;
  /** The node's last reply to `/v1/ledger`, if one has come. */
  info: () => LedgerInfo | undefined;
  nodeTime: () => number;
  policy: () => Policy;
  /** Throws unless the node serves the ledger that the player trusts. */
  trustedLedger: () => Promise<Founding>;
  /** Throws unless the node's log extends all that has been seen. */
  askLog: (questions: Questions) => Promise<SignedLog>;
  /** Sends a batch once. It is up to the session to prove the receipts, now or later. */
  send: (transactions: Transaction[]) => Promise<(Receipt | Problem)[]>;
  /** Runs before slow work, so that a page can draw first. */
  pause?: () => Promise<void>;
}
