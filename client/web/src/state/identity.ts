// Which ledger this browser trusts: the first that it meets at an address, and another only when told to.

import { effect, signal } from "@preact/signals";
import { openCheckpoint, type Checkpoint } from "../ledger/checkpoint";
import { beginsWith } from "../ledger/consistency";
import { readFounding, tilesOf, type Founding, type Succession } from "../ledger/founding";
import { Violation } from "../ledger/violation";
import { ledger } from "./connection";
import { foreignWrites, storage } from "./storage";

/** An heir of the trusted ledger, which the player has not chosen to follow. */
export interface Heir extends Founding {
  succession: Succession;
  earlier: { id: string; key: string; checkpoint?: Checkpoint };
  /** Whether its log has all that this browser had seen. */
  extendsSeen: boolean;
}

/** Nothing is checked or signed meanwhile. That is no fault of the node's. */
export class Unfollowed extends Error {
  constructor() {
    super("This address now serves another ledger than the one that you trust. See the notice above.");
  }
}

export const trusted = signal<Founding | undefined>(undefined);
export const heir = signal<Heir | undefined>(undefined);
/** By one that is no heir. */
export const ledgerReplaced = signal(false);

let checked: { claim: string; founding: Founding } | undefined;

export const isTrusted = (ledgerId: string) => (storage.get("ledger") ?? ledgerId) === ledgerId;

/** The last checkpoint that this browser saw of the ledger that it left for this heir. */
export const predecessorsCheckpoint = (heirId: string) =>
  storage.get(`checkpoint:${storage.get(`predecessor:${heirId}`) ?? ""}`);

export function trustNewLedger(): void {
  storage.set("ledger", ledger.value?.id ?? "");
  location.reload();
}

export function followHeir(chosen: Heir): void {
  storage.set(`predecessor:${chosen.id}`, chosen.earlier.id);
  storage.set(
    `checkpoint:${chosen.id}`,
    storage.get(`checkpoint:${chosen.id}`) ?? chosen.succession.checkpoint.note,
  );
  pin(chosen);
  location.reload();
}

/** A genesis's id says all of this by itself, and an heir's does not. */
function pin({ id, key, genesis, succession }: Founding): void {
  if (succession) storage.set(`heir:${id}`, `${genesis.id} ${key}`);
  storage.set("ledger", id);
}

async function asHeir(founding: Founding): Promise<Heir | undefined> {
  const { genesis, succession } = founding;
  const id = storage.get("ledger") ?? "";
  const [genesisId = id, key = genesis.key] = storage.get(`heir:${id}`)?.split(" ") ?? [];
  if (!succession || genesisId !== genesis.id) return undefined;
  const note = storage.get(`checkpoint:${id}`);
  const checkpoint = note === undefined ? undefined : openCheckpoint(note, key);
  const extendsSeen = !checkpoint || (await beginsWith(succession.checkpoint, checkpoint, tilesOf(founding)));
  return { ...founding, succession, earlier: { id, key, checkpoint }, extendsSeen };
}

/** Throws unless the node serves the ledger that this browser trusts. */
export async function trustedLedger(): Promise<Founding> {
  const info = ledger.value;
  if (!info) throw new Error("The node cannot be reached.");
  const claim = [info.id, info.key, info.dim, info.spawn_cost].join(" ");
  if (checked?.claim !== claim) checked = { claim, founding: await readFounding(info) };
  const { founding } = checked;

  if (isTrusted(founding.id)) {
    if (trusted.value !== founding) pin(founding);
    heir.value = undefined;
    return (trusted.value = founding);
  }
  if (heir.value?.id !== founding.id) heir.value = await asHeir(founding);
  if (heir.value) throw new Unfollowed();
  ledgerReplaced.value = true;
  throw new Violation("This address now serves a different ledger from the one that you used before.");
}

/** One choice holds for every tab. */
export function watchOtherTabs(): void {
  effect(() => {
    if (foreignWrites.value > 0 && heir.value && isTrusted(heir.value.id)) location.reload();
  });
}
