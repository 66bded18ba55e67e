// The lists that screens show. Each row has claims of its own; here are those that a page leaves no row out.
// A list's keys are numbers, and a cursor is the key of a page's first row.
import { api, type Page, type Resource } from "../ledger/api";
import { NOTHING_HELD } from "../ledger/holdings";
import { firstGeneration } from "../ledger/rows";
import type { EntryRecord, Game, GameEvent, GameId, StatementLine, Token } from "../ledger/types";
import { Violation } from "../ledger/violation";
import { gameName } from "../text";
import {
  absenceClaim,
  accountClaim,
  logSizeClaim,
  rangeClaims,
  relateCounts,
  sizeOf,
  UNPROVABLE,
  type Claim,
  type Range,
  type RecordClaim,
} from "./claims";
import { trusted } from "./identity";

/** Records on the screen are compared with every seal, so a list may claim fewer of them than of entries. */
const MOST_RECORDS_READ = 64;
const FIRST_TOKEN = 2;

export interface CheckedPage<T> extends Page<T> {
  /** That it leaves nothing out. */
  claims?: Claim[];
  /** Entries that it passes over, and that the next page's rows depend on too. */
  passed?: Range[];
}

/** Gives the page at a cursor. */
export type List<T> = (cursor?: string, passed?: Range[]) => Resource<CheckedPage<T>>;

type Check<T> = (page: Page<T>, signal?: AbortSignal) => Promise<CheckedPage<T>> | CheckedPage<T>;

const checked = <T>({ key, load }: Resource<Page<T>>, check: Check<T>): Resource<CheckedPage<T>> => ({
  key,
  load: async (signal) => check(await load(signal), signal),
});

const incomplete = (list: string) => ({ what: list, charge: `The node left something out of ${list}.` });

/** The keys that lie between neighbours, which must rise. */
function gapsBetween(keys: number[], list: string): Range[] {
  return keys.slice(1).flatMap((key, i): Range[] => {
    const below = keys[i] ?? NaN;
    if (!(below < key)) throw new Violation(`The node showed ${list} out of order.`);
    return key - below > 1 ? [[below + 1, key - 1]] : [];
  });
}

/**
 * For a list that only grows, newest first: the keys that a page passes over, from its first row down to the next
 * page's, or else to the lowest that there can be. `end` is the key after its first row.
 */
function descending(
  keys: number[],
  { next }: Page<unknown>,
  cursor: string | undefined,
  lowest: number,
  list: string,
) {
  if (cursor !== undefined && keys[0] !== Number(cursor))
    throw new Error("The node does not go on where the page before ended. It may be lagging.");
  if (next !== null && keys.length === 0) throw new Violation(incomplete(list).charge);
  const gaps = gapsBetween([...keys, next === null ? lowest - 1 : Number(next)].reverse(), list);
  return { gaps, end: (keys[0] ?? lowest - 1) + 1 };
}

function requireNone(gaps: Range[], list: string): void {
  if (gaps.length > 0) throw new Violation(incomplete(list).charge);
}

/** The numbers of an account's record, in order. */
const COUNTS = ["nonce", "credits", "tokens", "unused_tokens", "games"] as const;

function countClaim(
  account: string,
  counted: (typeof COUNTS)[number],
  shown: number,
  list: string,
): RecordClaim {
  const about = `account ${account}`;
  return {
    ...incomplete(list),
    key: [about, counted, shown].join(),
    about,
    sentinel: about,
    relate: (sealed) => (Number(sealed?.[COUNTS.indexOf(counted)] ?? 0) === shown ? "same" : "earlier"),
  };
}

/** That none of these tokens or games belongs in an account's list. */
function unlistedClaims(
  kind: "token" | "game",
  gaps: Range[],
  account: string,
  list: string,
  belongs: (fields: string[]) => boolean,
): Claim[] {
  if (sizeOf(gaps) > MOST_RECORDS_READ) return [UNPROVABLE];
  const ids = gaps.flatMap(([from, to]) => Array.from({ length: to - from + 1 }, (_, i) => from + i));
  return ids.map((id) => ({
    ...incomplete(list),
    key: [kind, id, "is not in", list, account].join(),
    about: `${kind} ${id}`,
    sentinel: `account ${account}`,
    relate: (sealed) => (sealed && belongs(sealed) ? "earlier" : "same"),
  }));
}

/** Every entry but the founding ones. */
export const allEntries: List<EntryRecord> = (cursor) =>
  checked(api.entries({ cursor, limit: 20 }), (page) => {
    const list = "the list of entries";
    const { gaps, end } = descending(
      page.items.map(({ index }) => index),
      page,
      cursor,
      1,
      list,
    );
    const size = Math.max(end, (trusted.peek()?.succession?.index ?? 0) + 1);
    if (cursor === undefined && size > end) gaps.push([end, size - 1]);
    const isSuccession = {
      ...incomplete(list),
      key: list,
      holds: (text: string) => text.startsWith("lifeledger/2 succession\n"),
    };
    const claims = gaps.flatMap((gap) => [
      // The first entry of a gap that is too long to read still shows a lie.
      ...rangeClaims([[gap[0], gap[0]]], isSuccession),
      ...rangeClaims([gap], isSuccession),
    ]);
    return { ...page, claims: cursor === undefined ? [...claims, logSizeClaim(size)] : claims };
  });

/** Nonces count an account's moves. */
export const movesOf =
  (account: string): List<EntryRecord> =>
  (cursor) =>
    checked(api.transactions(account, { cursor, limit: 10 }), (page) => {
      const list = "an account’s moves";
      const { gaps, end } = descending(
        page.items.map(({ transaction }) => transaction.nonce),
        page,
        cursor,
        0,
        list,
      );
      requireNone(gaps, list);
      return { ...page, claims: cursor === undefined ? [countClaim(account, "nonce", end, list)] : [] };
    });

/**
 * Balances are worked back from the newest, so a row that is left out makes all those below it false. On the last page
 * that shows, since they must start from nothing. Until then, each entry that was passed over has to be read.
 */
export const statementOf =
  (account: string): List<StatementLine> =>
  (cursor, passedBefore = []) => {
    const list = "a statement";
    const { key, load } = checked(api.statement(account, { cursor, limit: 10 }), (page) => {
      const { gaps } = descending(
        page.items.map(({ index }) => index),
        page,
        cursor,
        1,
        list,
      );
      if (page.items.length === 0)
        return {
          ...page,
          claims: [
            { ...accountClaim(account, NOTHING_HELD), ...incomplete(list), key: `no statement ${account}` },
          ],
        };
      if (page.next === null) return { ...page, claims: [] };
      const naming = new RegExp(`^(sender|send_\\w+ \\d+) ${account}$`, "m");
      const passed = [...passedBefore, ...gaps];
      const holds = (text: string) => !naming.test(text);
      return {
        ...page,
        passed,
        claims: rangeClaims(passed, { ...incomplete(list), key: `not of ${account}`, holds }),
      };
    });
    return { key: [key, ...passedBefore].join(" "), load };
  };

/** Lowest id first, from the cursor or else from `from`. */
export const tokensOf =
  (account: string, unused: boolean, from?: string): List<Token> =>
  (cursor = from) =>
    checked(api.tokens(account, { cursor, unused: unused || undefined, limit: 12 }), async (page, signal) => {
      const list = unused ? "an account’s unused tokens" : "an account’s tokens";
      const start = Math.max(FIRST_TOKEN, Number(cursor ?? 0));
      const keys = [start - 1, ...page.items.map(({ token }) => token)];
      if (page.next !== null && page.items.length === 0) throw new Violation(incomplete(list).charge);
      const gaps = gapsBetween(page.next === null ? keys : [...keys, Number(page.next)], list);
      if (start === FIRST_TOKEN && page.next === null)
        return {
          ...page,
          claims: [countClaim(account, unused ? "unused_tokens" : "tokens", page.items.length, list)],
        };

      const claims: Claim[] = [];
      if (page.next === null) {
        // Each generation of Infinite after its first has minted a token.
        const minted = (await api.game("infinite").load(signal))?.generation ?? 0;
        const last = keys.at(-1) ?? 0;
        if (minted > last) gaps.push([last + 1, minted]);
        claims.push(absenceClaim(`token ${Math.max(minted, last) + 1}`));
      }
      const belongs = ([owner, state]: string[]) => owner === account && (!unused || state === "unused");
      return { ...page, claims: [...claims, ...unlistedClaims("token", gaps, account, list, belongs)] };
    });

/** Creator games, newest first: all of them, or one account's. */
export const gamesOf =
  (owner: string | undefined): List<Game> =>
  (cursor) =>
    checked(api.games({ owner, cursor, limit: 24 }), async (page, signal) => {
      const list = owner ? "an account’s games" : "the list of games";
      const { gaps, end } = descending(
        page.items.map(({ game }) => Number(game)),
        page,
        cursor,
        0,
        list,
      );
      if (!owner) {
        requireNone(gaps, list);
        return { ...page, claims: cursor === undefined ? [absenceClaim(`game ${end}`)] : [] };
      }
      if (cursor === undefined && page.next === null)
        return { ...page, claims: [countClaim(owner, "games", page.items.length, list)] };

      const claims: Claim[] = [];
      if (cursor === undefined) {
        const { games } = await api.ledger.load(signal);
        if (games > end) gaps.push([end, games - 1]);
        claims.push(absenceClaim(`game ${Math.max(games, end)}`));
      }
      const belongs = (fields: string[]) => fields[0] === owner;
      return { ...page, claims: [...claims, ...unlistedClaims("game", gaps, owner, list, belongs)] };
    });

/** The latest moves in a game. Generations count its steps, but nothing counts the lives given between them. */
export const latestMovesIn = (game: GameId) =>
  checked(api.entries({ game, limit: 12 }), (page) => {
    const list = `the moves in ${gameName(game)}`;
    const rows = [...page.items].reverse();
    const events = rows.flatMap((row) => row.events.filter((event) => event.game === game));
    // A game of the genesis has its first generation from no move.
    const atGenesis = game === "infinite" || game === 0 ? firstGeneration(game) : -1;
    const before = ({ event, generation }: GameEvent) => (event === "revived" ? generation : generation - 1);
    const isChain = events.every(
      (event, i) =>
        before(event) === (events[i - 1]?.generation ?? (page.next === null ? atGenesis : before(event))),
    );
    if (!isChain) throw new Violation(incomplete(list).charge);

    const { generation = atGenesis, board_hash: hash } = events.at(-1) ?? {};
    const isLatest: RecordClaim = {
      ...incomplete(list),
      key: [list, generation, hash].join(),
      about: `game ${game}`,
      relate: (sealed) => {
        const relation = sealed ? relateCounts(generation, Number(sealed[2])) : "later";
        return relation === "same" && hash !== undefined && hash !== sealed?.[3] ? "earlier" : relation;
      },
    };
    const gaps = gapsBetween(
      rows.map(({ index }) => index),
      list,
    );
    const holds = (text: string) => !text.includes("\nrevived ");
    const noRevival = game === "infinite" ? rangeClaims(gaps, { ...incomplete(list), key: list, holds }) : [];
    return { ...page, claims: [isLatest, ...noRevival] };
  });
