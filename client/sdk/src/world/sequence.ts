// Notices that a node has left an entry out. The log has no proofs of absence, but indexes, generations and nonces all
// count up by one.
import type { Page, Resource } from "../ledger/api.js";
import { factsOfEvent } from "../ledger/calls.js";
import { firstGeneration } from "../ledger/rows.js";
import { concerns } from "../ledger/transaction.js";
import type { EntryRecord, GameId } from "../ledger/types.js";
import { Violation, wrongAnswer } from "../ledger/violation.js";
import { provedEntry, proveMove } from "../session/proved.js";
import type { Session } from "../session/session.js";
import { number } from "../text.js";
import { entryOf, type Entry } from "./entry.js";

export class Sequence {
  #generation?: number;
  #nonce?: number;

  constructor(
    private readonly session: Session,
    private readonly filter: { game?: GameId; account?: string },
    private index: number,
  ) {}

  /** Throws a violation if the entry does not belong here, or shows a gap. After any other error it can be repeated. */
  async add(entry: Entry): Promise<void> {
    const { game, account } = this.filter;
    const fits =
      (game === undefined || entry.events.some((event) => event.game === game)) &&
      (!account || concerns(account, entry.transaction));
    if (!fits || entry.index <= this.index) throw wrongAnswer(`the entries after ${number(this.index)}`);

    let isNext = true;
    if (game === undefined)
      isNext = await (account ? this.#hasNextNonce(account, entry) : this.#hasNextIndex(entry));
    else if (!account) isNext = await this.#hasNextGeneration(game, entry);
    if (!isNext) throw new Violation(`The node left out an entry before entry ${number(entry.index)}.`);
    this.index = entry.index;
  }

  async #hasNextIndex({ index }: Entry): Promise<boolean> {
    for (let skipped = this.index + 1; skipped < index; skipped++) {
      const { text } = await provedEntry(this.session, skipped, "an entry", () => true);
      if (!text.startsWith("lifeledger/2 succession\n")) return false;
    }
    return true;
  }

  async #hasNextGeneration(game: GameId, { events }: Entry): Promise<boolean> {
    if (this.#generation === undefined) {
      const earlier = await this.#earlier(
        this.session.api.entries({ game, cursor: String(this.index), limit: 1 }),
      );
      const unplayed = game === "infinite" || game === 0 ? firstGeneration(game) : -1;
      this.#generation = earlier?.events.findLast((event) => event.game === game)?.generation ?? unplayed;
    }
    for (const event of events.filter((each) => each.game === game)) {
      if (factsOfEvent(event).previous !== this.#generation) return false;
      this.#generation = event.generation;
    }
    return true;
  }

  async #hasNextNonce(account: string, { transaction: { sender, nonce } }: Entry): Promise<boolean> {
    if (sender !== account) return true;
    if (this.#nonce === undefined && nonce > 0) {
      const earlier = await this.#earlier(
        this.session.api.transactions(account, { cursor: String(nonce - 1), limit: 1 }),
      );
      if (earlier?.transaction.sender === account) this.#nonce = earlier.transaction.nonce + 1;
    }
    if (nonce !== (this.#nonce ?? 0)) return false;
    this.#nonce = nonce + 1;
    return true;
  }

  /** The list's first entry, proved, if it comes before the loop's position. */
  async #earlier(list: Resource<Page<EntryRecord>>): Promise<Entry | undefined> {
    const [record] = (await list.load()).items;
    if (!record || record.index > this.index) return undefined;
    await proveMove(this.session, record, "an earlier move");
    return entryOf(record);
  }
}
