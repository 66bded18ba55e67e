// The founding entries: the genesis, and any succession. The last of them gives a ledger its id and its key.
import { parseWhole } from "../text.js";
import type { Api } from "./api.js";
import { parseLogKey, type Checkpoint } from "./note.js";
import { SignedLog, type Questions } from "./signed-log.js";
import { idOf } from "./transaction.js";
import type { LedgerInfo } from "./types.js";
import { Violation } from "./violation.js";

const GENESIS = /^lifeledger\/1 genesis\nkey (\S+)\nsalt [0-9a-f]{32}\ndim (\d+)\nspawn_cost (\d+)\n$/;
const SUCCESSION =
  /^lifeledger\/2 succession\nfollows ([0-9a-f]{64})\nafter (\d+) ([0-9a-f]{64})\nkey (\S+)\n$/;

export interface Succession {
  index: number;
  /** The ledger's id before the succession. */
  follows: string;
  /** A checkpoint that the new key signed and that covers the succession. */
  checkpoint: Checkpoint;
}

export interface Founding {
  id: string;
  key: string;
  genesis: { id: string; key: string };
  /** The last succession, if there is one. */
  succession?: Succession;
}

const foundingMismatch = () =>
  new Violation("The ledger's id, key or rules are not those of its founding entries.");

/** `lifeledgerd --fork` gives its key such a name. */
export const isLocalForkKey = (key: string) => key.startsWith("fork.invalid/");

/** Only at such an address may a local fork go unpinned. Elsewhere, any node could avoid being pinned that way. */
export const isLoopback = (url: string) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

export async function askLog(api: Api, key: string, questions: Questions): Promise<SignedLog> {
  const { entries, records, prefixes, read, signal } = questions;
  const query = {
    entries: entries?.join() || undefined,
    records: records?.join() || undefined,
    prefixes: prefixes?.join() || undefined,
    ...(read && { read, with: "entries" }),
  };
  return SignedLog.open(questions, await api.proofs(query).load(signal), key);
}

/** Throws a violation unless the founding entries match the id, key and rules that the node reports. */
export async function readFounding(api: Api, { id, key, dim, spawn_cost }: LedgerInfo): Promise<Founding> {
  const text = (await api.entry(0).load())?.text ?? "";
  const [, firstKey, ...rules] = GENESIS.exec(text) ?? [];
  if (firstKey === undefined || rules.join() !== [dim, spawn_cost].join()) throw foundingMismatch();
  const genesis = { id: idOf(text), key: firstKey };
  if (id === genesis.id && key === genesis.key) return { id, key, genesis };

  const [successors, founders] = [parseLogKey(key), parseLogKey(firstKey)];
  if (successors.name === founders.name || successors.publicKey === founders.publicKey)
    throw foundingMismatch();
  return { id, key, genesis, succession: await readSuccession(api, id, key, text) };
}

async function readSuccession(api: Api, id: string, key: string, genesis: string): Promise<Succession> {
  const index = parseWhole((await api.succession.load())?.trim() ?? "");
  if (!index) throw foundingMismatch();
  const log = await askLog(api, key, { entries: ["0", String(index)], prefixes: [index] });
  const text = log.entry(String(index))?.text ?? "";
  const [, follows = "", after, root = "", named] = SUCCESSION.exec(text) ?? [];
  if (idOf(text) !== id || named !== key || log.entry("0")?.text !== genesis) throw foundingMismatch();
  if (after !== String(index) || !log.beginsWith({ size: index, root }))
    throw new Violation("The succession does not come after the entries that it names.");
  return { index, follows, checkpoint: log.checkpoint };
}
