// The founding entries: the genesis, and any succession. The last of them gives a ledger its id and its key.

import { hex, utf8 } from "@scure/base";
import { parseWhole } from "../text";
import { api, isRefusal } from "./api";
import { shareNameOrKey, type Checkpoint } from "./checkpoint";
import { beginsWith } from "./consistency";
import { leafHash } from "./merkle";
import { checkProof } from "./proof";
import { idOf } from "./transaction";
import type { LedgerInfo } from "./types";
import { Violation } from "./violation";

const GENESIS = /^lifeledger\/1 genesis\nkey (\S+)\nsalt [0-9a-f]{32}\ndim (\d+)\nspawn_cost (\d+)\n$/;
const SUCCESSION =
  /^lifeledger\/2 succession\nfollows ([0-9a-f]{64})\nafter (\d+) ([0-9a-f]{64})\nkey (\S+)\n$/;

export interface Succession {
  index: number;
  /** The ledger's id before it. */
  follows: string;
  /** Of the new key, and it covers the succession. */
  checkpoint: Checkpoint;
}

export interface Founding {
  id: string;
  key: string;
  genesis: { id: string; key: string };
  /** The last, if there is one. */
  succession?: Succession;
}

export const tilesOf = ({ id, succession }: Founding) => api.tilesOf(succession && id);

const notAsFounded = () =>
  new Violation("The ledger's id, key or rules are not those of its founding entries.");

/** Throws a violation unless the log bears out what the node says of itself. */
export async function readFounding({ id, key, dim, spawn_cost }: LedgerInfo): Promise<Founding> {
  const { text } = await api.entry(0);
  const [, firstKey, ...rules] = GENESIS.exec(text) ?? [];
  if (firstKey === undefined || rules.join() !== [dim, spawn_cost].join()) throw notAsFounded();
  const genesis = { id: idOf(text), key: firstKey };
  if (id === genesis.id && key === genesis.key) return { id, key, genesis };
  if (shareNameOrKey(key, genesis.key)) throw notAsFounded();

  const succession = await readSuccession(id, key);
  const first = { size: 1, root: hex.encode(leafHash(utf8.decode(text))) };
  if (!(await beginsWith(succession.checkpoint, first, api.tilesOf(id)))) throw notAsFounded();
  return { id, key, genesis, succession };
}

async function readSuccession(id: string, key: string): Promise<Succession> {
  const hint = await api.succession().catch((error: unknown) => {
    throw isRefusal(error, "not_found") ? notAsFounded() : error;
  });
  const index = parseWhole(hint.trim());
  if (!index) throw notAsFounded();
  const [{ text }, proof] = await Promise.all([api.entry(index), api.proof(index)]);
  const [, follows = "", after, root = "", named] = SUCCESSION.exec(text) ?? [];
  if (idOf(text) !== id || named !== key) throw notAsFounded();

  const checkpoint = checkProof(proof, index, text, key);
  if (after !== String(index) || !(await beginsWith(checkpoint, { size: index, root }, api.tilesOf(id))))
    throw new Violation("The succession does not come after the entries that it names.");
  return { index, follows, checkpoint };
}
