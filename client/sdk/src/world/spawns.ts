// A program's claimed spawns. The salt and each signed spawn are stored first, so a second run pays at most once.
import { claimFile, randomSalt, subjectOf, type ClaimedStart } from "../ledger/claim.js";
import { jsonRowsOf } from "../ledger/rows.js";
import type { Transaction } from "../ledger/types.js";
import { Board } from "../life/board.js";
import { scoreOf } from "../life/ending.js";
import { ruleText } from "../life/rule.js";
import { claimAndSpawn, type Spawned } from "../session/spawn.js";
import { queue } from "../timing.js";
import { requireKnown } from "./arguments.js";
import { DEFAULT_RULE, fromRle, fromRows, ledgerRule } from "./boards.js";
import type { Connection } from "./connection.js";
import type { Mover } from "./moves.js";
import { itemOf } from "./storage.js";

/** The check for a copy blocks the program, so it stops after about this many cells times generations. */
const MOST_CELL_STEPS = 100_000_000;

/** A board, its row integers, or RLE. */
export type Start = Board | readonly (number | string | bigint)[] | string;

export interface SpawnOptions {
  /** The default is the RLE's own, or else B3/S23. */
  rule?: string;
  /** Spawns a start even if it is a copy, which is not ranked. */
  evenIfCopy?: boolean;
}

interface StoredClaim {
  salt: string;
  attempts: Transaction[];
  /** The claim file, once the claim is proved. */
  file?: string;
}

export class Spawner {
  readonly #inTurn = queue();

  constructor(
    private readonly connection: Connection,
    private readonly mover: Mover,
  ) {}

  spawn(start: Start, options: SpawnOptions): Promise<Spawned> {
    const { evenIfCopy } = requireKnown(options, "rule", "evenIfCopy");
    const { board, rule, read, write } = this.#claimOn(start, options.rule);
    const { connection, mover } = this;
    return this.#inTurn(() => {
      const stored = read();
      const salt = stored?.salt ?? randomSalt();
      const update = (change: Partial<StoredClaim>) => write({ salt, attempts: [], ...read(), ...change });
      const list = () => read()?.attempts.filter(({ ledger }) => ledger === connection.founding.id) ?? [];
      const claim: ClaimedStart = {
        sender: mover.wallet.account,
        salt,
        rule: ruleText(rule),
        rows: jsonRowsOf(board),
      };
      return claimAndSpawn(connection, claim, {
        consent: { evenIfCopy },
        isNew: !stored,
        // A higher nonce is signed only when other moves are proved to have used the lower ones.
        attempts: {
          list,
          add: (next) => update({ attempts: [...list().filter(({ nonce }) => nonce >= next.nonce), next] }),
        },
        play: (calls, retrying) => mover.play(() => calls, retrying),
        score: () =>
          Promise.resolve(scoreOf(board, rule, undefined, Math.ceil(MOST_CELL_STEPS / board.width ** 2))),
        storeProof: (proof) => update({ file: claimFile(claim, proof.text) }),
        before: (step) => step === "claim" && update({}),
      });
    });
  }

  claimFile(start: Start, options: Pick<SpawnOptions, "rule">): string | undefined {
    return this.#claimOn(start, requireKnown(options, "rule").rule).read()?.file;
  }

  #claimOn(start: Start, ruleGiven?: string) {
    const { storage, founding, info } = this.connection;
    const { dim } = info();
    const pattern =
      typeof start === "string"
        ? fromRle(start, { dim })
        : { board: start instanceof Board ? start.clone() : fromRows(start), rule: DEFAULT_RULE };
    const [{ board }, rule] = [pattern, ledgerRule(ruleGiven ?? pattern.rule)];
    if (board.width !== dim || board.height !== dim)
      throw new TypeError(
        `The ledger’s boards are ${dim}x${dim}, and this one is ${board.width}x${board.height}.`,
      );
    // A claim outlasts a succession, so it is stored by the genesis.
    const subject = subjectOf(this.mover.wallet.account, ruleText(rule), board);
    const item = itemOf(storage, "claim", `${founding.genesis.id} ${subject}`);
    return {
      board,
      rule,
      read: () => JSON.parse(item.get() ?? "null") as StoredClaim | null,
      write: (claim: StoredClaim) => item.set(JSON.stringify(claim)),
    };
  }
}
