// Reads that return only what a seal proves, and those that return the node's word.
import type { Api } from "../ledger/api.js";
import type { Query } from "../ledger/http.js";
import { boardHash, boardOf, jsonRowsOf } from "../ledger/rows.js";
import type { Balance, GameId, Rows, Token } from "../ledger/types.js";
import { Violation } from "../ledger/violation.js";
import type { Board } from "../life/board.js";
import { provedRecord } from "../session/proved.js";
import type { Session } from "../session/session.js";
import { gameName } from "../text.js";
import { gameId, hexKey, requireKnown, wholeNumber } from "./arguments.js";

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

/** The seal has only the board's hash, and the game may have moved on, so its rows are read as they were then. */
export async function provedGame(session: Session, game: GameId): Promise<ProvedGame | null> {
  const { fields, at } = await provedRecord(session, `game ${game}`, "the game");
  if (!fields) return null;
  const [owner = "", rule = "", generation, board_hash = ""] = fields;
  const shown = await session.api.game(game, at).load();
  const board = shown && boardOf(shown.rows);
  if (!board || boardHash(board) !== board_hash)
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
  return {
    account: async (account?: string, options?: At) => api.account(accountOr(account), atOf(options)).load(),
    keys: async (account?: string, options?: At) => api.keys(accountOr(account), atOf(options)).load(),
    token: async (token: number, options?: At) =>
      api.token(wholeNumber(token, "A token"), atOf(options)).load(),

    async game(game: GameId = "infinite", options?: At) {
      const shown = await api.game(gameId(game), atOf(options)).load();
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
