// Reads that return only what a seal proves, and those that return the node's word.
import type { Api, Resource } from "../ledger/api.js";
import type { Query } from "../ledger/http.js";
import { boardHash, boardOf, jsonRowsOf } from "../ledger/rows.js";
import type { Balance, GameId, Rows, Token } from "../ledger/types.js";
import { Violation } from "../ledger/violation.js";
import type { Board } from "../life/board.js";
import { provedRecord, Unproved } from "../session/proved.js";
import type { Session } from "../session/session.js";
import { gameName } from "../text.js";
import { sleep } from "../timing.js";
import { gameId, hexKey, requireKnown, wholeNumber } from "./arguments.js";

const LOOKUPS = 5;

interface Sealed {
  /** The index of the last entry that the seal covers. */
  at: number;
}

export interface ProvedAccount extends Balance, Sealed {
  account: string;
}

export interface ProvedGame extends Sealed {
  game: GameId;
  owner: string | null;
  rule: string;
  generation: number;
  board: Board;
  rows: Rows;
  board_hash: string;
  population: number;
}

export interface ProvedToken extends Sealed {
  token: number;
  owner: string;
  used: boolean;
}

export async function provedAccount(session: Session, account: string): Promise<ProvedAccount> {
  const { fields = [], at } = await provedRecord(session, `account ${account}`, "the account");
  const [nonce = 0, credits = 0, tokens = 0, unused_tokens = 0, games = 0] = fields.map(Number);
  return { account, nonce, credits, tokens, unused_tokens, games, at };
}

export async function provedToken(session: Session, token: number): Promise<ProvedToken | null> {
  const { fields: [owner, state] = [], at } = await provedRecord(session, `token ${token}`, "the token");
  return owner === undefined ? null : { token, owner, used: state === "used", at };
}

/** One address can be several nodes, and this one may not have that entry yet. */
async function boardAt({ api }: Session, game: GameId, at: number): Promise<Board> {
  for (let lookup = 1; lookup <= LOOKUPS; lookup++) {
    const shown = await api.game(game, at).load();
    if (shown) return boardOf(shown.rows);
    await sleep(100 * lookup);
  }
  throw new Unproved(`The node does not show the board of ${gameName(game)} that its seal proves.`);
}

/** The seal has only the board's hash, and the game may have moved on, so its rows are read as they were then. */
export async function provedGame(session: Session, game: GameId): Promise<ProvedGame | null> {
  const { fields, at } = await provedRecord(session, `game ${game}`, "the game");
  if (!fields) return null;
  const [owner = "", rule = "", generation, board_hash = ""] = fields;
  const board = await boardAt(session, game, at);
  if (boardHash(board) !== board_hash)
    throw new Violation(`The node showed the board of ${gameName(game)} falsely: its seal proves otherwise.`);
  return {
    game,
    owner: owner === "none" ? null : owner,
    rule,
    generation: Number(generation),
    board,
    rows: jsonRowsOf(board),
    board_hash,
    population: board.population(),
    at,
  };
}

interface At {
  /** Gives the state just after this entry. */
  at?: number;
}

const atOf = (options: At = {}) => requireKnown(options, "at").at;

/** Each gives the reply of its route, with no proof. `accountOr` supplies the wallet's account. */
export function uncheckedReads(api: Api, accountOr: (account?: string) => string) {
  /** Null means that there was no such thing then. So an entry beyond the log must be refused, as it is for an account. */
  async function orNull<T>(read: (at?: number) => Resource<T | null>, options?: At): Promise<T | null> {
    const at = atOf(options);
    const found = await read(at).load();
    if (!found && at !== undefined) await api.get(`/v1/entries/${at}`).load();
    return found;
  }

  return {
    account: async (account?: string, options?: At) => api.account(accountOr(account), atOf(options)).load(),
    keys: async (account?: string, options?: At) => api.keys(accountOr(account), atOf(options)).load(),
    token: async (token: number, options?: At) =>
      orNull((at) => api.token(wholeNumber(token, "A token"), at), options),

    async game(game: GameId = "infinite", options?: At) {
      const shown = await orNull((at) => api.game(gameId(game), at), options);
      return shown && { ...shown, board: boardOf(shown.rows) };
    },

    /** The account's tokens, lowest first: all of them, or the first `limit`. */
    async tokens(
      account?: string,
      options: At & { unused?: boolean; limit?: number } = {},
    ): Promise<Token[]> {
      const { at, unused, limit = Infinity } = requireKnown(options, "at", "unused", "limit");
      const tokens: Token[] = [];
      for (let cursor: string | null | undefined; cursor !== null && tokens.length < limit;) {
        const query = {
          at,
          unused: unused || undefined,
          limit: Math.min(1000, limit - tokens.length),
          cursor,
        };
        const page = await api.tokens(accountOr(account), query).load();
        tokens.push(...page.items);
        cursor = page.next;
      }
      return tokens;
    },

    /** The name of an account or of a Creator game, or null. */
    async name(of?: string | number): Promise<string | null> {
      const subject = typeof of === "number" ? String(of) : of === undefined ? accountOr() : hexKey(of);
      return (await api.names([subject]).load()).names[0] ?? null;
    },

    /** Any other route that gives JSON, such as `get("/v1/games", { sort: "lifespan" })`. */
    async get(path: string, query?: Query): Promise<unknown> {
      // Anything else would be read as a part of the host's name.
      if (!path.startsWith("/")) throw new TypeError("A route starts with a slash, as /v1/ledger does.");
      return api.get(path, query).load();
    },
  };
}
