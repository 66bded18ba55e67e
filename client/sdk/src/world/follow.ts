// Reads the log in order, in pages that bring their proofs. Only the position is kept, so a lost connection can cause
// neither a gap nor a repeat.
import { factsOfEvent } from "../ledger/calls.js";
import { withQuery } from "../ledger/http.js";
import { concerns, entryText } from "../ledger/transaction.js";
import type { EntryRecord, GameId, Schemas } from "../ledger/types.js";
import { Violation, wrongAnswer } from "../ledger/violation.js";
import { provedEntry, Unproved } from "../session/proved.js";
import { number } from "../text.js";
import { sleep } from "../timing.js";
import { mayPass, type Connection } from "./connection.js";
import { entryOf, type Entry } from "./entry.js";
import { Wakeups } from "./wakeups.js";

const PAGE_ENTRIES = 250;
/** In a busy world, entries gather for this long, so that they share a request and a signature check. */
const GATHER_MS = 20;
const RETRY_MS = 1000;

export interface Following {
  /** Only the entries with an event in this game. */
  game?: GameId;
  /** Only the entries that this account sent, or in which it received something. */
  account?: string;
  /** Starts after this index, so 0 gives the whole log. The default is the newest entry that the world has seen. */
  after?: number;
  /** Ends the loop, even while it waits. */
  signal?: AbortSignal;
}

export async function* follow(
  connection: Connection,
  { game, account, after, signal }: Following & { after: number },
): AsyncGenerator<Entry, void> {
  const [wakeups, sequence] = [new Wakeups(), new Sequence(connection, { game, account }, after)];
  const close = () => wakeups.close();
  signal?.addEventListener("abort", close);
  try {
    for (let from = after + 1; !signal?.aborted;) {
      const read = withQuery("/v1/entries", { game, account, from, limit: PAGE_ENTRIES });
      const page = await readPage(connection, read, signal).catch(async (error: unknown) => {
        if (!mayPass(error)) throw error;
        if (!signal?.aborted) await sleep(RETRY_MS);
      });
      if (!page) continue;
      for (const record of page.records) {
        await sequence.add(record);
        if (signal?.aborted) return;
        yield entryOf(record);
        from = record.index + 1;
      }
      if (page.next !== null && (page.next > from || page.records.length > 0)) {
        from = Math.max(from, page.next);
      } else if (!signal?.aborted) {
        await wakeups.wait(connection.url + withQuery("/v1/events", { game, account, after: from - 1 }));
        await sleep(GATHER_MS);
      }
    }
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}

/** The proofs of long entries may end before the page does. The rest is then read again. */
async function readPage(connection: Connection, read: string, signal?: AbortSignal) {
  const log = await connection.askLog({ read, signal });
  const { entries, next } = log.body as Schemas["EntryPage"];
  const records: EntryRecord[] = [];
  for (const record of entries) {
    const logged = log.entry(String(record.index));
    if (!logged && records.length > 0) return { records, next: record.index };
    if (!logged) throw new Unproved(`The node gave no proof of entry ${number(record.index)}.`);
    if (logged.text !== entryText(record))
      throw new Violation(
        `The node showed entry ${number(record.index)} falsely: its signed log says otherwise.`,
      );
    records.push(record);
  }
  return { records, next };
}

/** The log has no proofs of absence, but indexes, generations and nonces all count up by one. */
class Sequence {
  #generation?: number;
  #nonce?: number;

  constructor(
    private readonly connection: Connection,
    private readonly filter: Pick<Following, "game" | "account">,
    private index: number,
  ) {}

  /** Throws a violation if the entry does not belong here, or shows that one was left out. */
  async add({ index, transaction, events }: EntryRecord): Promise<void> {
    const { game, account } = this.filter;
    const ofGame = events.filter((event) => event.game === game);
    const fits = (game === undefined || ofGame.length > 0) && (!account || concerns(account, transaction));
    if (!fits || index <= this.index) throw wrongAnswer(`the entries after ${number(this.index)}`);
    const leftOut = () => new Violation(`The node left out an entry before entry ${number(index)}.`);

    if (game === undefined && !account) {
      for (let skipped = this.index + 1; skipped < index; skipped++) {
        const { text } = await provedEntry(this.connection, skipped, "an entry", () => true);
        if (!text.startsWith("lifeledger/2 succession\n")) throw leftOut();
      }
    } else if (!account) {
      for (const event of ofGame) {
        const { previous } = factsOfEvent(event);
        if (previous !== (this.#generation ?? previous)) throw leftOut();
        this.#generation = event.generation;
      }
    } else if (game === undefined && transaction.sender === account) {
      if (transaction.nonce !== (this.#nonce ?? transaction.nonce)) throw leftOut();
      this.#nonce = transaction.nonce + 1;
    }
    this.index = index;
  }
}
