// Names for the node's JSON. The build generates the types themselves from node/routes/openapi.json.
import type { components } from "../../generated/api.js";

export type Schemas = components["schemas"];

export type AccountKey = Schemas["AccountKey"];
export type Balance = Omit<Schemas["Holdings"], "account" | "name">;
export type Call = Schemas["Call"];
export type EntryRecord = Schemas["Record"];
export type Game = Schemas["Game"];
export type GameEvent = Schemas["Event"];
export type GameId = Schemas["GameId"];
export type Generation = Schemas["Generation"];
export type LedgerInfo = Schemas["Ledger"];
export type Life = Omit<Schemas["Life"], "revivals"> & { revivals: [Revival, ...Revival[]] };
export type Naming = Schemas["Naming"];
export type Problem = Schemas["Problem"];
export type Proofs = Schemas["Proofs"];
export type Receipt = Schemas["Receipt"];
export type Revival = Schemas["Revival"];
export type KeyRole = Schemas["KeyRole"];
export type Rows = Schemas["Rows"];
export type StatementLine = Schemas["StatementEntry"];
export type Token = Schemas["Token"];
export type Transaction = Schemas["Transaction"];
export type UnsignedTransaction = Omit<Transaction, "signature">;
