// A check states what must be in the log or in the sealed state for something on the screen to be true.
import { keysOfRecord } from "@sdk/ledger/account-keys";
import type { RecordKey } from "@sdk/ledger/records";
import { acorn, boardHash, firstGeneration } from "@sdk/ledger/rows";
import { entryText, hasLine, idOf, NOTHING_HELD, signedText } from "@sdk/ledger/transaction";
import type { AccountKey, Balance, EntryRecord, Game, GameId, Token } from "@sdk/ledger/types";
import type { Board } from "@sdk/life/board";
import { gameName, number } from "../text";

interface Common {
  /** Checks with the same key are the same check. */
  key: string;
  /** Ends the sentence "The node showed ...". */
  what: string;
  /** The alarm's text if the check fails, in place of the default. */
  alarmText?: string;
}

export interface EntryCheck extends Common {
  /** An index, or `game:generation` for the entry that made it. */
  entry: string;
  /** If set, the check covers every entry from `entry` to this index, and runs only while it is on the screen. */
  through?: number;
  holds: (text: string) => boolean;
  onDecided?: (isTrue: boolean) => void;
}

/** Whether the shown value can be an earlier or a later state than the sealed record. */
type Relation = "same" | "earlier" | "later" | "impossible";

/** Stands for a record whose one field is the size of the sealed log. */
export const LOG_SIZE = "log size";

export interface RecordCheck extends Common {
  about: RecordKey | typeof LOG_SIZE;
  /** Gets the record's fields after `about`, or none if there is no such record. */
  relate: (sealed?: string[]) => Relation;
  /** Proves from the log that the shown value was once true, in case no seal was made at that moment. */
  onceTrue?: EntryCheck;
  /** Another record that changes whenever this one does. It reveals a value that changed and then changed back. */
  changesWith?: RecordKey;
}

export type ProvableCheck = EntryCheck | RecordCheck;

/** Stands for something that has no proof, or only one that is too large for a browser to fetch. */
export const UNPROVABLE = "unprovable";

export type Check = ProvableCheck | typeof UNPROVABLE;

/** Both ends are included. */
export type Range = [from: number, to: number];

export const sizeOf = (ranges: Range[]) => ranges.reduce((sum, [from, to]) => sum + to - from + 1, 0);

/** That is four rounds of proofs. */
export const MAX_ENTRIES_READ = 256;

/** The log has no proofs of absence, so every entry in the ranges is read. Too many entries make it unprovable. */
export function rangeChecks(ranges: Range[], check: Omit<EntryCheck, "entry">): Check[] {
  if (sizeOf(ranges) > MAX_ENTRIES_READ) return [UNPROVABLE];
  return ranges.map(([from, through]) => ({
    ...check,
    key: [check.key, from, through].join(),
    entry: String(from),
    through,
  }));
}

/** Checks a row of a list. If `fits` is false, the row does not belong there, and fails even if it is in the log. */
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
  // A claim's entry index may follow the hash.
  if (game !== "infinite" && game !== 0) return text.includes(`\nspawned ${game} ${boardHash(board)}`);
  return hasLine(text, `dim ${board.width}`) && board.equals(acorn(board.width));
}

/** For a counter that never decreases. */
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
    // Only Infinite changes within a generation, through revivals. The checks of its entries show their order.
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

export const noGenerationCheck = (game: GameId, generation: number): RecordCheck => ({
  key: `no generation ${game} ${generation}`,
  what: `the absence of generation ${number(generation)} of ${gameName(game)}`,
  about: `game ${game}`,
  relate: (sealed) => (sealed && Number(sealed[2]) >= generation ? "earlier" : "same"),
});

export const logSizeCheck = (size: number): RecordCheck => ({
  key: [LOG_SIZE, size].join(),
  what: "where the log ends",
  about: LOG_SIZE,
  relate: (sealed) => relateCounts(size, Number(sealed?.[0])),
});

/** `found` is the entry of the game's claim, which its event names, or else its own entry. */
export function spawningCheck(game: number, entry: number, found: number): EntryCheck {
  const holds = (text: string) => {
    if (game === 0) return entry === 0 && found === 0;
    const event = text.split("\n").find((line) => line.startsWith(`spawned ${game} `));
    return event !== undefined && Number(event.split(" ")[3] ?? entry) === found;
  };
  const what = `the entry that spawned ${gameName(game)}`;
  return { key: ["spawning", game, entry, found].join(), what, entry: String(entry), holds };
}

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

/** While an account's nonce stays the same, it can only receive things. Its number of games never decreases. */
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

export function keysCheck(account: string, keys: AccountKey[]): RecordCheck {
  const textOf = (list: AccountKey[]) =>
    JSON.stringify(list.map(({ key, role, until }) => [key, role, until]));
  const [about, shown] = [`keys ${account}` as const, textOf(keys)];
  return {
    key: [about, shown].join(),
    what: `the keys of account ${account.slice(0, 6)}`,
    about,
    changesWith: `account ${account}`,
    relate: (sealed) => (textOf(keysOfRecord(account, sealed)) === shown ? "same" : "earlier"),
  };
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
