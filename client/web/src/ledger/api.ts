import { base64, utf8 } from "@scure/base";
import { gameName } from "../text";
import { isRefusal, Refusal, request, urlOf, type Query } from "./http";
import { idOf, signedText } from "./transaction";
import type * as Json from "./types";
import type { EntryRecord, Game, GameId, Generation } from "./types";
import { wrongAnswer } from "./violation";

/** Something to read from the node. Two with one key give the same. */
export interface Resource<T> {
  key: string;
  load: (signal?: AbortSignal) => Promise<T>;
}

export interface Page<T> {
  items: T[];
  next: string | null;
}

function get<T>(path: string, query?: Query, as: "json" | "text" = "json"): Resource<T> {
  const key = urlOf(path, query);
  return { key, load: (signal) => request<T>(key, as, { signal }) };
}

const post = <T>(path: string, body: unknown, init?: RequestInit) =>
  request<T>(urlOf(path), "json", { ...init, method: "POST", body: JSON.stringify(body) });

/** Null if there is no such thing. */
const optional = <T>({ key, load }: Resource<T>): Resource<T | null> => ({
  key,
  load: (signal) =>
    load(signal).catch((error: unknown) => {
      if (isRefusal(error, "not_found")) return null;
      throw error;
    }),
});

/** Refuses an answer that is not to the question, which no proof of its content would show. */
const answering = <T>(
  { key, load }: Resource<T>,
  question: string,
  fits: (answer: T) => boolean,
): Resource<T> => ({
  key,
  load: async (signal) => {
    const answer = await load(signal);
    if (!fits(answer)) throw wrongAnswer(question);
    return answer;
  },
});

function list<T>(path: string, field: string, query: Query): Resource<Page<T>> {
  const { key, load } = get<Record<string, unknown>>(path, query);
  return {
    key,
    load: async (signal) => {
      const reply = await load(signal);
      return { items: reply[field] as T[], next: reply.next as string | null };
    },
  };
}

/** Large boards take several pages even for a few. */
function generations(game: GameId, query: Query, most: number): Resource<Generation[]> {
  const pageAt = (cursor?: string) =>
    list<Generation>(`/v1/games/${game}/generations`, "generations", { ...query, cursor });
  return {
    key: pageAt().key,
    load: async (signal) => {
      let page = await pageAt().load(signal);
      const { items } = page;
      while (page.next !== null && page.items.length > 0 && items.length < most) {
        page = await pageAt(page.next).load(signal);
        items.push(...page.items);
      }
      return items;
    },
  };
}

/** Gives exactly those asked for. A node that lags may lack the last of them, which is no lie. */
function chosenGenerations(game: GameId, query: Query, chosen: number[]): Resource<Generation[]> {
  const { key, load } = answering(
    generations(game, query, chosen.length),
    `generations of ${gameName(game)}`,
    (served) => served.every(({ generation }, i) => generation === chosen[i]),
  );
  return {
    key,
    load: async (signal) => {
      const served = await load(signal);
      if (served.length < chosen.length) throw new Error("The node left a generation out.");
      return served;
    },
  };
}

/** Gives the signed note of the newest checkpoint that has been verified for a ledger, if there is one. */
type CheckpointSource = (ledgerId: string) => string | undefined;
let newestCheckpoint: CheckpointSource | undefined;

/** From the checkpoint that comes with a move, a node can tell that it was put back to an old copy. */
export function sendCheckpointsFrom(source: CheckpointSource): void {
  newestCheckpoint = source;
}

/** Goes as a batch of one, whose refusal comes with status 200: browsers log any other as an error. */
async function submit(transaction: Json.Transaction): Promise<Json.Receipt> {
  const batch = { transactions: [transaction] };
  const note = newestCheckpoint?.(transaction.ledger);
  const headers = note ? { "Lifeledger-Checkpoint": base64.encode(utf8.decode(note)) } : undefined;
  const { results } = await post<{ results: [Json.Receipt | Json.Problem] }>(
    "/v1/transactions/batch",
    batch,
    { headers },
  );
  if ("code" in results[0]) throw new Refusal(results[0]);
  return results[0];
}

type Paging = Query & { limit: number; cursor?: string };

export const api = {
  submit,
  name: (naming: Json.Naming) => post<unknown>("/v1/names", naming),

  ledger: get<Json.LedgerInfo>("/v1/ledger"),
  health: get<unknown>("/healthz"),
  succession: optional(get<string>("/succession", {}, "text")),
  proofs: (query: { entries?: string; records?: string; prefixes?: string }) =>
    get<Json.Proofs>("/v1/proofs", query),
  proof: (index: number, sealed: boolean) => get<string>(`/v1/entries/${index}/proof`, { sealed }, "text"),

  entry: (index: number) => optional(get<{ text: string } & Partial<EntryRecord>>(`/v1/entries/${index}`)),
  entries: (query: Paging & { game?: GameId }) => list<EntryRecord>("/v1/entries", "entries", query),
  transaction: (id: string) =>
    optional(
      answering(
        get<EntryRecord>(`/v1/transactions/${id}`),
        `transaction ${id.slice(0, 6)}`,
        (record) => record.id === id && idOf(signedText(record.transaction)) === id,
      ),
    ),

  game: (game: GameId) => optional(get<Game>(`/v1/games/${game}`)),
  games: (query: Paging & { owner?: string; start?: string; sort?: string; rule?: string }) =>
    answering(list<Game>("/v1/games", "games", query), "a list of games", ({ items }) =>
      items.every(({ rule, owner }) => rule === (query.rule ?? rule) && owner === (query.owner ?? owner)),
    ),
  /** Newest first. */
  latestGenerations: (game: GameId, latest: number) => optional(generations(game, { latest }, latest)),
  generations: (game: GameId, from: number, to: number) =>
    chosenGenerations(
      game,
      { from, to },
      Array.from({ length: to - from + 1 }, (_, i) => from + i),
    ),
  generationsAt: (game: GameId, at: number[]) => chosenGenerations(game, { at: at.join() }, at),
  populations: (game: GameId, limit: number) =>
    get<Json.Populations>(`/v1/games/${game}/populations`, { limit }),

  rank: (game: GameId) => get<Json.Rank>(`/v1/games/${game}/rank`),
  appraisal: (start: { rule: string; rows: Json.Rows; lifespan?: number }): Resource<Json.Appraisal> => ({
    key: JSON.stringify(start),
    load: (signal) => post("/v1/appraise", start, { signal }),
  }),
  players: (query: Paging & { sort: string; rule: string }) =>
    list<Json.RankedPlayer>("/v1/players", "players", query),
  rules: (query: Paging) => list<{ rule: string; games: number }>("/v1/rules", "rules", query),
  names: (of: string[]) => get<{ names: (string | null)[] }>("/v1/names/lookup", { of: of.join() }),
  namesStarting: (start: string) =>
    get<{ names: { account: string; game: number | null }[] }>("/v1/names/search", { start }),

  accountsStarting: (start: string) =>
    answering(
      get<{ accounts: string[] }>("/v1/accounts", { start }),
      `accounts that start with ${start}`,
      ({ accounts }) => accounts.every((account) => account.startsWith(start)),
    ),
  account: (account: string) => get<Json.Account>(`/v1/accounts/${account}`),
  token: (token: number) => optional(get<Json.Token>(`/v1/tokens/${token}`)),
  tokens: (account: string, query: Paging & { unused?: true }) =>
    answering(
      list<Json.Token>(`/v1/accounts/${account}/tokens`, "tokens", query),
      "an account’s unused tokens",
      ({ items }) => !query.unused || items.every(({ used }) => !used),
    ),
  transactions: (account: string, query: Paging) =>
    list<EntryRecord>(`/v1/accounts/${account}/transactions`, "transactions", query),
  statement: (account: string, query: Paging) =>
    list<Json.StatementLine>(`/v1/accounts/${account}/statement`, "entries", { ...query, newest: true }),
};
