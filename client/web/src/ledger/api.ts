import type {
  Account,
  Appraisal,
  EntryRecord,
  Game,
  GameId,
  Generation,
  LedgerInfo,
  Naming,
  Populations,
  Problem,
  Rank,
  RankedPlayer,
  Receipt,
  Rows,
  Token,
  Transaction,
} from "./types";

const TIMEOUT_MS = 20_000;

/** The node answered, and the answer is no. */
export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

export const isRefusal = (error: unknown, code: string): error is Refusal =>
  error instanceof Refusal && error.problem.code === code;

export interface Page<T> {
  items: T[];
  next: string | null;
}

type Query = Record<string, string | number | boolean | undefined>;

async function request(path: string, query: Query = {}, init: RequestInit = {}): Promise<Response> {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  const url = given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => {
    throw new Error("The node cannot be reached.");
  });
  if (response.ok) return response;

  const problem = (await response.json().catch(() => undefined)) as Problem | undefined;
  if (typeof problem?.detail === "string") throw new Refusal(problem);
  throw new Error(`The node cannot be reached: HTTP status ${response.status}.`);
}

const get = async <T>(path: string, query?: Query) => (await request(path, query)).json() as Promise<T>;

const post = async <T>(path: string, body: unknown) =>
  (await request(path, {}, { method: "POST", body: JSON.stringify(body) })).json() as Promise<T>;

async function list<T>(path: string, field: string, query: Query): Promise<Page<T>> {
  const reply = await get<Record<string, unknown>>(path, query);
  return { items: reply[field] as T[], next: reply.next as string | null };
}

/** Follows a short list to its end. */
async function whole<T>(path: string, field: string, query: Query, most: number): Promise<T[]> {
  let page = await list<T>(path, field, query);
  const { items } = page;
  while (page.next !== null && page.items.length > 0 && items.length < most) {
    page = await list<T>(path, field, { ...query, cursor: page.next });
    items.push(...page.items);
  }
  return items;
}

/** Goes as a batch of one, whose refusal comes with status 200: browsers log any other as an error. */
async function submit(transaction: Transaction): Promise<Receipt> {
  const batch = { transactions: [transaction] };
  const [result] = (await post<{ results: [Receipt | Problem] }>("/v1/transactions/batch", batch)).results;
  if ("code" in result) throw new Refusal(result);
  return result;
}

interface Paging {
  limit: number;
  cursor?: string;
}

export const api = {
  submit,
  ledger: () => get<LedgerInfo>("/v1/ledger"),
  health: () => get<unknown>("/healthz"),
  checkpoint: async () => (await request("/checkpoint")).text(),
  succession: async () => (await request("/succession")).text(),
  /** Tiles are cached for good, and an heir's may differ from its predecessor's. So they are asked for by its id. */
  tilesOf: (heir?: string) => async (path: string) =>
    new Uint8Array(await (await request(`/${path}`, { heir })).arrayBuffer()),
  proof: async (index: number) => (await request(`/v1/entries/${index}/proof`)).text(),

  entry: (index: number) => get<{ text: string } & (EntryRecord | { index: number })>(`/v1/entries/${index}`),
  entries: (query: Paging & { game?: GameId }) => list<EntryRecord>("/v1/entries", "entries", { ...query }),
  transaction: (id: string) => get<EntryRecord>(`/v1/transactions/${id}`),

  game: (game: GameId) => get<Game>(`/v1/games/${game}`),
  games: (query: Paging & { owner?: string; start?: string; sort?: string; rule?: string }) =>
    list<Game>("/v1/games", "games", { ...query }),
  generation: (game: GameId, n: number) => get<Generation>(`/v1/games/${game}/generations/${n}`),
  generations: (game: GameId, from: number, to: number) =>
    whole<Generation>(`/v1/games/${game}/generations`, "generations", { from, to }, to - from + 1),
  generationsAt: (game: GameId, at: number[]) =>
    whole<Generation>(`/v1/games/${game}/generations`, "generations", { at: at.join(",") }, at.length),
  populations: (game: GameId, to: number, limit: number) =>
    get<Populations>(`/v1/games/${game}/populations`, { to, limit }),

  rank: (game: GameId) => get<Rank>(`/v1/games/${game}/rank`),
  appraise: (start: { rule: string; rows: Rows; lifespan?: number }) =>
    post<Appraisal>("/v1/appraise", start),
  players: (query: Paging & { sort: string; rule: string }) =>
    list<RankedPlayer>("/v1/players", "players", { ...query }),
  rules: (query: Paging) => list<{ rule: string; games: number }>("/v1/rules", "rules", { ...query }),

  name: (naming: Naming) => post<unknown>("/v1/names", naming),
  names: async (of: string[]) =>
    (await get<{ names: (string | null)[] }>("/v1/names/lookup", { of: of.join() })).names,

  account: (account: string) => get<Account>(`/v1/accounts/${account}`),
  token: (token: number) => get<Token>(`/v1/tokens/${token}`),
  tokens: (account: string, query: Paging & { unused?: true }) =>
    list<Token>(`/v1/accounts/${account}/tokens`, "tokens", { ...query }),
  transactions: (account: string, query: Paging) =>
    list<EntryRecord>(`/v1/accounts/${account}/transactions`, "transactions", { ...query }),
};
