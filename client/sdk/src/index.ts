// The package's public names. README.md describes them.
export { StorageFailure } from "./errors.js";
export { Refusal, Unreachable } from "./ledger/http.js";
export { boardHash } from "./ledger/rows.js";
export type {
  AccountKey,
  Call,
  GameEvent,
  GameId,
  KeyRole,
  Problem,
  Rows,
  Transaction,
} from "./ledger/types.js";
export { Fork, Violation, type EvidenceFile } from "./ledger/violation.js";
export { Board, type Cell } from "./life/board.js";
export { describeFate, type Fate } from "./life/fate.js";
export { ShorterLog } from "./session/history.js";
export { Unproved } from "./session/proved.js";
export { IsCopy, NoClaims, type Spawned } from "./session/spawn.js";
export { fate, fromRle, fromRows, search, step, toRle, toRows } from "./world/boards.js";
export type { Options } from "./world/connection.js";
export type { Entry } from "./world/entry.js";
export type { Following } from "./world/follow.js";
export { Undecided } from "./world/moves.js";
export { UntrustedLedger } from "./world/pin.js";
export type { ProvedAccount, ProvedGame, ProvedToken } from "./world/reads.js";
export type { SpawnOptions, Start } from "./world/spawns.js";
export { memoryStorage, type Storage } from "./world/storage.js";
export { Wallet } from "./world/wallet.js";
export { connect, type World } from "./world/world.js";
