import assert from "node:assert/strict";
import { createPrivateKey, sign, type KeyObject } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SigningKey } from "@sdk/ledger/keys";
import { signedText } from "@sdk/ledger/transaction";
import type { Balance, Call, LedgerInfo } from "@sdk/ledger/types";
import { walletText } from "@sdk/ledger/wallet-file";
import type { TestNode } from "./node";

const TICK_MS = 20;
const BATCH = 1000;

/** A player that signs with OpenSSL, which is quick enough to keep a world busy. */
export class Bot {
  readonly account: string;
  readonly #key: KeyObject;
  moves = 0;
  #ledger?: string;

  constructor(
    readonly node: TestNode,
    readonly wallet = new SigningKey(),
  ) {
    this.account = wallet.account;
    this.#key = createPrivateKey(walletText(wallet));
  }

  /** Returns the node's reply, whatever it is. Each list of calls is one transaction. */
  async send(all: Call[][], firstNonce: number): Promise<string> {
    const ledger = (this.#ledger ??= (await this.node.get<LedgerInfo>("/v1/ledger")).id);
    const transactions = all.map((calls, i) => {
      const unsigned = {
        ledger,
        sender: this.account,
        signer: this.wallet.signer,
        nonce: firstNonce + i,
        calls,
      };
      return {
        ...unsigned,
        signature: sign(null, Buffer.from(signedText(unsigned)), this.#key).toString("hex"),
      };
    });
    const body = JSON.stringify({ transactions });
    return (await fetch(`${this.node.url}/v1/transactions/batch`, { method: "POST", body })).text();
  }

  /** For an account that has other keys, and so moves that this bot has not counted. */
  async catchUpAndPlay(...calls: Call[]): Promise<void> {
    this.moves = (await this.node.get<Balance>(`/v1/accounts/${this.account}`)).nonce;
    await this.play([calls]);
  }

  async play(all: Call[][]): Promise<void> {
    for (let at = 0; at < all.length; at += BATCH) {
      const [batch, nonce] = [all.slice(at, at + BATCH), this.moves];
      this.moves += batch.length;
      assert.doesNotMatch(await this.send(batch, nonce), /"code"/);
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
