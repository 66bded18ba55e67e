// A program's claimed spawns. The salt and each signed spawn are stored first, so a second run pays at most once.
import { claimFile, randomSalt, subjectOf, type ClaimedStart } from "../ledger/claim.js";
import { jsonRowsOf } from "../ledger/rows.js";
import type { Transaction } from "../ledger/types.js";
import { Board } from "../life/board.js";
import { scoreOf } from "../life/ending.js";
import { ruleText } from "../life/rule.js";
import { claimAndSpawn, type ClaimProof, type Spawned } from "../session/spawn.js";
import { queue } from "../timing.js";
import { requireKnown, type Text } from "./arguments.js";
import { DEFAULT_RULE, fromRle, fromRows, ledgerRule, requireBoard } from "./boards.js";
import type { Connection } from "./connection.js";
import type { Mover } from "./moves.js";
import { itemOf } from "./storage.js";

/** The check for a copy blocks the program, so it stops after about this many cells times generations. */
const MOST_CELL_STEPS = 100_000_000;

/** A board, its row integers, RLE, or what `fromRle` and `search` return. */
export type Start = Board | readonly (number | string | bigint)[] | Text | { board: Board; rule?: string };

export interface SpawnOptions {
  /** The default is the start's own, or else B3/S23. */
  rule?: string;
  /** Spawns a start even if it is a copy, which is not ranked. */
  evenIfCopy?: boolean;
}

interface StoredClaim {
  salt: string;
  attempts: Transaction[];
  /** For each ledger, the claim file of the earliest entry that has the claim. */
  files: ClaimProof[];
}

function patternOf(start: Start, dim: number): { board: Board; rule?: string } {
  if (typeof start === "string" || start instanceof Uint8Array) return fromRle(start, { dim });
  if (start instanceof Board) return { board: start };
  return "length" in start ? { board: fromRows(start) } : start;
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
    // Earlier moves may earn its credits.
    const earlierMoves = mover.settled();
    return this.#inTurn(async () => {
      await earlierMoves;
      const stored = read();
      const salt = stored?.salt ?? randomSalt();
      const update = (change: Partial<StoredClaim>) =>
        write({ salt, attempts: [], files: [], ...read(), ...change });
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
        storeProof(proof) {
          const files = read()?.files ?? [];
          if (files.some(({ ledger, index }) => ledger === proof.ledger && index <= proof.index)) return;
          update({ files: [...files, { ...proof, text: claimFile(claim, proof.text) }] });
        },
        before: (step) => step === "claim" && update({}),
      });
    });
  }

  claimFile(start: Start, options: Pick<SpawnOptions, "rule">): string | undefined {
    const files = this.#claimOn(start, requireKnown(options, "rule").rule).read()?.files ?? [];
    return files.sort((a, b) => a.index - b.index)[0]?.text;
  }

  #claimOn(start: Start, ruleGiven?: string) {
    const { storage, founding, info } = this.connection;
    const { dim } = info();
    const pattern = patternOf(start, dim);
    const [board, rule] = [
      requireBoard(pattern.board).clone(),
      ledgerRule(ruleGiven ?? pattern.rule ?? DEFAULT_RULE),
    ];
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
