// The node's JSON, as docs/protocol.md and docs/api.md define it.

export type GameId = "infinite" | number;
export type Rows = (number | string)[];

export type Call =
  | { call: "evolve"; game: GameId }
  | { call: "expect"; game: GameId; generation: number; board_hash?: string }
  | { call: "give_life"; token: number; row: number; col: number }
  | { call: "spawn"; rule?: string; rows: Rows }
  | { call: "send_token"; token: number; to: string }
  | { call: "send_credits"; amount: number; to: string };

export interface UnsignedTransaction {
  ledger: string;
  sender: string;
  nonce: number;
  expires?: number;
  calls: Call[];
}

export type Transaction = UnsignedTransaction & { signature: string };

export interface GameEvent {
  event: "evolved" | "revived" | "spawned";
  game: GameId;
  generation: number;
  board_hash: string;
}

export interface Receipt {
  id: string;
  index: number;
  time: number;
  duplicate: boolean;
  events: GameEvent[];
}

export type EntryRecord = Receipt & { transaction: Transaction };

export interface Problem {
  status: number;
  code: string;
  detail: string;
  call?: number;
  expected?: number;
  retry_after_ms?: number;
}

export interface LedgerInfo {
  id: string;
  key: string;
  dim: number;
  spawn_cost: number;
  size: number;
  sealed: number;
  time: number;
  games: number;
  unscored: number;
  role: string;
  version: string;
  pace_ms: number;
  pace_wait_ms: number;
}

export interface Game {
  game: GameId;
  owner: string | null;
  rule: string;
  generation: number;
  first_generation: number;
  population: number;
  rows: Rows;
  board_hash: string;
  extinct: boolean;
  players: number;
  lives_given: number;
  extinctions: number;
  entry: number;
  copy_of: number | null;
  fate: GameFate | null;
}

export interface GameFate {
  kind: string;
  lifespan: number | null;
  period: number | null;
  max_steps: number;
}

export interface Rank {
  rank: number | null;
  ranked: number;
}

export type Appraisal = Rank & { copy_of: number | null; complete: boolean };

export interface RankedPlayer {
  account: string;
  steps: number;
  lives: number;
  best: { game: number; lifespan: number } | null;
}

export interface Naming {
  ledger: string;
  sender: string;
  game?: number;
  time: number;
  name: string;
  signature: string;
}

export interface Revival {
  token: number;
  generation: number;
  row: number;
  col: number;
  by: string;
  entry: number;
}

export interface Generation {
  generation: number;
  rows: Rows;
  board_hash: string;
  evolved_by: string | null;
  entry: number;
  revived: Revival[];
}

export interface Populations {
  from: number;
  step: number;
  populations: number[];
}

export interface Account {
  nonce: number;
  credits: number;
  tokens: number;
  unused_tokens: number;
  games: number;
}

export interface Token {
  token: number;
  owner: string;
  minted_by: string;
  used: Revival | null;
}

export type StatementLine = EntryRecord & { balance: Account };

/** Hashes are in hex. */
export interface Proofs {
  checkpoint: string;
  seal: string | null;
  prefixes: { size: number; root: string; path: string[] }[];
  entries: ({ index: number; text: string; path: string[] } | null)[];
  /** Each is a state proof, once the seal is added. */
  records: string[];
}
