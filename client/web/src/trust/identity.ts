// Which ledger this browser trusts: the first that it meets at an address, until the player chooses another.

import { batch, computed, signal } from "@preact/signals";
import { askLog, isLocalForkKey, readFounding, type Founding, type Succession } from "@sdk/ledger/founding";
import { openCheckpoint, requireLogKey, type Checkpoint } from "@sdk/ledger/note";
import { sizeOfNote } from "@sdk/session/history";
import { api } from "../api";
import { knownLedger, ledger } from "../state/connection";
import { reloadForNewHistory } from "../state/router";
import { storage, stored } from "../state/storage";
import { assignWaitingPolicy, pinnedId } from "./policies";
import { chooseForAllTabs, isOutdated, keysToReview } from "./tabs";

/** A successor of the trusted ledger, which the player has not chosen to follow. */
export interface Successor extends Founding {
  succession: Succession;
  earlier: { id: string; key: string; checkpoint?: Checkpoint };
  /** Whether its log has all that this browser had seen. */
  extendsSeen: boolean;
}

/** The node serves another ledger. Nothing is checked or signed meanwhile, and no alarm is raised. */
export class UntrustedLedger extends Error {
  constructor() {
    super("This address serves another ledger than the one that you trust. See the notice above.");
  }
}

export const trusted = signal<Founding | undefined>(undefined);
export const successor = signal<Successor | undefined>(undefined);
/** Whether the address now serves another ledger that is not a successor. */
export const ledgerReplaced = signal(false);

/** The key that the player has pasted. The key that the node reports proves nothing about the node. */
export const givenKey = stored("key");
export const isWrongKey = computed(
  () => ![undefined, ledger.value?.key].includes(givenKey.text.value) && ledger.value !== undefined,
);

let checked: { reported: string; founding: Founding } | undefined;

const isPinned = (ledgerId: string) => (storage.get("ledger") ?? ledgerId) === ledgerId;
export const isTrusted = (ledgerId: string) => isPinned(ledgerId) && !isWrongKey.peek();

/** The note of the longest log that this browser has ever seen signed, in any tab. */
export const newestCheckpoint = (ledgerId: string) => storage.get(`checkpoint:${ledgerId}`);

export const longestSeen = (ledgerId: string) => sizeOfNote(newestCheckpoint(ledgerId));

/** Giving a successor's key follows that successor, as in the terminal client. An empty text removes the key. */
export function giveKey(pasted: string): void {
  const key = pasted.replace(/[\s"'“”]/g, "");
  givenKey.set(key ? requireLogKey(key) : undefined);
  if (successor.value?.key === key) followSuccessor(successor.value);
}

/** The previous ledger's key would block every move on the new one. */
function forgetKeyUnless(key: string | undefined): void {
  if (givenKey.text.value !== key) givenKey.set(undefined);
}

/** The last checkpoint that this browser saw of the ledger that it left for this successor. */
export const predecessorsCheckpoint = (successorId: string) =>
  newestCheckpoint(storage.get(`predecessor:${successorId}`) ?? "");

export function trustNewLedger(): void {
  chooseForAllTabs(() => {
    pinnedId.set(ledger.value?.id);
    forgetKeyUnless(ledger.value?.key);
  });
}

export function followSuccessor(chosen: Successor): void {
  chooseForAllTabs(() => {
    storage.set(`predecessor:${chosen.id}`, chosen.earlier.id);
    storage.set(`checkpoint:${chosen.id}`, newestCheckpoint(chosen.id) ?? chosen.succession.checkpoint.note);
    if (!chosen.extendsSeen) keysToReview.set("due");
    pin(chosen);
    forgetKeyUnless(chosen.key);
  });
}

/** A successor's genesis and key are stored too, since its id does not give them. `heir:` is the stored name. */
function pin({ id, key, genesis, succession }: Founding): void {
  if (succession) storage.set(`heir:${id}`, `${genesis.id} ${key}`);
  batch(() => {
    pinnedId.set(id);
    assignWaitingPolicy();
  });
}

/** The genesis and the key of the pinned ledger, if that is a successor. */
const pinnedSuccessor = () => storage.get(`heir:${storage.get("ledger") ?? ""}`)?.split(" ") ?? [];

/** A pin never moves to a local fork, unless it is that of another one. */
export const mayReplacePin = (key: string) =>
  !isLocalForkKey(key) || isLocalForkKey(pinnedSuccessor()[1] ?? "");

async function asSuccessor(founding: Founding): Promise<Successor | undefined> {
  const { genesis, succession } = founding;
  const id = storage.get("ledger") ?? "";
  const [genesisId = id, key = genesis.key] = pinnedSuccessor();
  if (!succession || genesisId !== genesis.id || !mayReplacePin(founding.key)) return undefined;
  const note = newestCheckpoint(id);
  const checkpoint = note === undefined ? undefined : await openCheckpoint(note, key);
  const extendsSeen =
    !checkpoint || (await askLog(api, founding.key, { prefixes: [checkpoint.size] })).beginsWith(checkpoint);
  return { ...founding, succession, earlier: { id, key, checkpoint }, extendsSeen };
}

function requireCurrentPage(): void {
  if (isOutdated()) throw new Error("The ledger to check has changed since this page loaded. Load it again.");
}

/** Throws unless the node serves the ledger that this browser trusts. */
export async function trustedLedger(): Promise<Founding> {
  const info = await knownLedger();
  const reported = [info.id, info.key, info.dim, info.spawn_cost].join(" ");
  if (checked?.reported !== reported) checked = { reported, founding: await readFounding(api, info) };
  const { founding } = checked;

  requireCurrentPage();
  if (isPinned(founding.id)) successor.value = undefined;
  else if (successor.value?.id !== founding.id) successor.value = await asSuccessor(founding);
  ledgerReplaced.value = !isPinned(founding.id) && !successor.value;
  if (!isTrusted(founding.id)) throw new UntrustedLedger();
  // The site's data was cleared while this page was open, and the address has served another ledger since.
  if (trusted.value && trusted.value.id !== founding.id && !isOutdated()) reloadForNewHistory();
  requireCurrentPage();
  if (trusted.value !== founding) pin(founding);
  return (trusted.value = founding);
}
