// What a screen asserts by showing something, in a form that can be held against the log or the sealed state.
import { NOTHING_HELD } from "../ledger/holdings";
import type { RecordKey } from "../ledger/records";
import { acorn, boardHash, firstGeneration } from "../ledger/rows";
import { entryText, idOf, signedText } from "../ledger/transaction";
import type { Balance, EntryRecord, Game, GameId, Token } from "../ledger/types";
import type { Board } from "../life/board";
import { gameName, number } from "../text";

interface Common {
  /** Two claims with one key say the same. */
  key: string;
  /** Ends the sentence "The node showed ...". */
  what: string;
  /** What to say if it is false, in place of the usual sentence. */
  alarmText?: string;
}

export interface EntryCheck extends Common {
  /** An index, or `game:generation` for the entry that made it. */
  entry: string;
  /** With an index: it is about every entry from there to this one, and is checked only while it is shown. */
  through?: number;
  holds: (text: string) => boolean;
  /** Hears how it was decided. */
  onDecided?: (isTrue: boolean) => void;
}

/** How what is shown stands to a sealed record, if both are true. */
export type Relation = "same" | "earlier" | "later" | "impossible";

/** Stands for a record whose one field is the size of the sealed log. */
export const LOG_SIZE = "log size";

export interface RecordCheck extends Common {
  about: RecordKey | typeof LOG_SIZE;
  /** Gets the record's fields after `about`, or none if there is no such record. */
  relate: (sealed?: string[]) => Relation;
  /** Shows from the log that it was once true, where no seal caught it. */
  onceTrue?: EntryCheck;
  /** A record that changes whenever this one leaves the value shown, or comes back to it. */
  changesWith?: RecordKey;
}

export type ProvableCheck = EntryCheck | RecordCheck;

/** Stands for a claim that no proof can settle, or none of a size that a browser should ask for. */
export const UNPROVABLE = "unprovable";

export type Check = ProvableCheck | typeof UNPROVABLE;

/** Keys from one to the other, both included. */
export type Range = [from: number, to: number];

export const sizeOf = (ranges: Range[]) => ranges.reduce((sum, [from, to]) => sum + to - from + 1, 0);

/** That is four rounds of proofs. */
export const MAX_ENTRIES_READ = 256;

/** Nothing sums up what the log lacks, so an absence is proved by reading each entry that could hold it. */
export function rangeChecks(ranges: Range[], check: Omit<EntryCheck, "entry">): Check[] {
  if (sizeOf(ranges) > MAX_ENTRIES_READ) return [UNPROVABLE];
  return ranges.map(([from, through]) => ({
    ...check,
    key: [check.key, from, through].join(),
    entry: String(from),
    through,
  }));
}

export const hasLine = (text: string, line: string) => text.includes(`\n${line}\n`);

/** A row of a list. One that `fits` no list of its kind is false even if it is in the log. */
export function rowCheck(record: EntryRecord, fits = true): EntryCheck {
  const text = entryText(record);
  return {
    key: [record.index, record.id, fits, text].join(),
    what: `entry ${number(record.index)}`,
    entry: String(record.index),
    holds: (logged) => fits && logged === text && idOf(signedText(record.transaction)) === record.id,
  };
}

export const textCheck = (index: number, text: string): EntryCheck => ({
  key: [index, text].join(),
  what: `entry ${number(index)}`,
  entry: String(index),
  holds: (logged) => logged === text,
});

/** Whether an entry made this board, before any cell was revived in it. */
export function makes(text: string, game: GameId, generation: number, board: Board): boolean {
  if (generation > firstGeneration(game))
    return hasLine(text, `evolved ${game} ${generation} ${boardHash(board)}`);
  if (game !== "infinite" && game !== 0) return hasLine(text, `spawned ${game} ${boardHash(board)}`);
  return hasLine(text, `dim ${board.width}`) && board.equals(acorn(board.width));
}

/** For a number that never falls. */
export const relateCounts = (shown: number, sealed: number): Relation =>
  shown === sealed ? "same" : shown < sealed ? "earlier" : "later";

export function gameCheck(
  { game, owner, rule, generation }: Pick<Game, "game" | "owner" | "rule" | "generation">,
  board: Board,
): RecordCheck {
  const [about, hash] = [`game ${game}` as const, boardHash(board)];
  const key = [about, owner, rule, generation, hash].join();
  const what = `generation ${number(generation)} of ${gameName(game)}`;
  const relate = (sealed?: string[]): Relation => {
    if (!sealed) return "later";
    if (sealed[0] !== (owner ?? "none") || sealed[1] !== rule) return "impossible";
    if (generation !== Number(sealed[2])) return relateCounts(generation, Number(sealed[2]));
    // Only Infinite changes within a generation. Which board came first, its entries tell.
    return sealed[3] === hash ? "same" : game === "infinite" ? "earlier" : "impossible";
  };
  const holds = (text: string) => makes(text, game, generation, board);
  const onceTrue = { key: `once ${key}`, what, entry: `${game}:${generation}`, holds };
  return { key, what, about, relate, onceTrue: game === "infinite" ? undefined : onceTrue };
}

export const absenceCheck = (about: RecordKey): RecordCheck => ({
  key: `no ${about}`,
  what: `the absence of ${about}`,
  about,
  relate: (sealed) => (sealed ? "earlier" : "same"),
});

export const logSizeCheck = (size: number): RecordCheck => ({
  key: [LOG_SIZE, size].join(),
  what: "where the log ends",
  about: LOG_SIZE,
  relate: (sealed) => relateCounts(size, Number(sealed?.[0])),
});

export const spawningCheck = (game: number, entry: number): EntryCheck => ({
  key: ["spawning", game, entry].join(),
  what: `the entry that spawned ${gameName(game)}`,
  entry: String(entry),
  holds: (text) => (game === 0 ? entry === 0 : text.includes(`\nspawned ${game} `)),
});

export function startCheck(game: GameId, board: Board): RecordCheck {
  const about = `start ${boardHash(board)}` as const;
  return {
    key: [about, game].join(),
    what: `the start of ${gameName(game)}`,
    about,
    relate: (sealed) => (!sealed ? "later" : sealed[0] === String(game) ? "same" : "impossible"),
  };
}

const numbersOf = (held: Balance) => [held.nonce, held.credits, held.tokens, held.unused_tokens, held.games];

/** Until an account moves, it can only be given things. */
function canLeadTo(before: number[], after: number[]): boolean {
  const grew = before.map((n, i) => Math.sign((after[i] ?? NaN) - n));
  return grew[0] === 1 ? grew[4] !== -1 : grew.every((sign) => sign >= 0) && grew[4] === 0;
}

export function accountCheck(account: string, held: Balance): RecordCheck {
  const [about, shown] = [`account ${account}` as const, numbersOf(held)];
  const relate = (fields?: string[]): Relation => {
    const sealed = fields?.map(Number) ?? numbersOf(NOTHING_HELD);
    if (sealed.join() === shown.join()) return "same";
    return canLeadTo(shown, sealed) ? "earlier" : canLeadTo(sealed, shown) ? "later" : "impossible";
  };
  return { key: [about, shown].join(), what: `a balance of account ${account.slice(0, 6)}`, about, relate };
}

export function tokenChecks({ token, owner, used }: Token): Check[] {
  const [about, state] = [`token ${token}` as const, used ? "used" : "unused"];
  const held: RecordCheck = {
    key: [about, owner, state].join(),
    what: about,
    about,
    changesWith: `account ${owner}`,
    relate: (sealed) => {
      if (!sealed || (used && sealed[1] !== state)) return "later";
      return sealed.join() === [owner, state].join() ? "same" : "earlier";
    },
  };
  if (!used) return [held];
  const spent: EntryCheck = {
    key: [about, used.entry, used.generation, used.row, used.col].join(),
    what: `a use of ${about}`,
    entry: String(used.entry),
    holds: (text) =>
      hasLine(text, `give_life ${token} ${used.row} ${used.col}`) &&
      text.includes(`\nrevived ${used.generation} `),
  };
  return [held, spent];
}
