import assert from "node:assert/strict";
import { createPrivateKey, sign } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SigningKey } from "../../../client/web/src/ledger/keys";
import { signedText } from "../../../client/web/src/ledger/transaction";
import type { Call, LedgerInfo } from "../../../client/web/src/ledger/types";
import type { TestNode } from "./node";

const TICK_MS = 20;
const BATCH = 1000;

/** A player that signs with OpenSSL, which is quick enough to keep a world busy. */
export class Bot {
  readonly #wallet = new SigningKey();
  readonly #key = createPrivateKey(this.#wallet.toPem());
  readonly account = this.#wallet.account;
  moves = 0;
  #ledger?: string;

  constructor(readonly node: TestNode) {}

  /** Each list of calls is one transaction. */
  async play(all: Call[][]): Promise<void> {
    const ledger = (this.#ledger ??= (await this.node.get<LedgerInfo>("/v1/ledger")).id);
    for (let at = 0; at < all.length; at += BATCH) {
      const transactions = all.slice(at, at + BATCH).map((calls) => {
        const unsigned = { ledger, sender: this.account, nonce: this.moves++, calls };
        return {
          ...unsigned,
          signature: sign(null, Buffer.from(signedText(unsigned)), this.#key).toString("hex"),
        };
      });
      const body = JSON.stringify({ transactions });
      const response = await fetch(`${this.node.url}/v1/transactions/batch`, { method: "POST", body });
      assert.doesNotMatch(await response.text(), /"code"/);
    }
  }

  /** Makes that many moves a second, for as long as the task runs. */
  async busyWhile(
    perSecond: number,
    callsOf: (nth: number) => Call[],
    task: () => Promise<void>,
  ): Promise<void> {
    const [stop, began, before] = [new AbortController(), performance.now(), this.moves];
    const keepBusy = async () => {
      while (!stop.signal.aborted) {
        const due = Math.floor(((performance.now() - began) * perSecond) / 1000) - (this.moves - before);
        const batch = Array.from({ length: Math.min(due, BATCH) }, (_, i) => callsOf(this.moves + i));
        await Promise.all([this.play(batch), sleep(TICK_MS)]);
      }
    };
    await Promise.all([keepBusy(), task().finally(() => stop.abort())]);
  }
}
