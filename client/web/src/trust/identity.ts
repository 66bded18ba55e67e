// Which ledger this browser trusts: the first that it meets at an address, and another only when told to.

import { computed, effect, signal } from "@preact/signals";
import { openCheckpoint, type Checkpoint } from "../ledger/checkpoint";
import { askLog, readFounding, type Founding, type Succession } from "../ledger/founding";
import { LOG_KEY, parseKey } from "../ledger/note";
import { Policy } from "../ledger/policy";
import { ledger } from "../state/connection";
import { startAfresh } from "../state/router";
import { foreignWrites, storage, stored } from "../state/storage";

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
    super("This address serves another ledger than the one that you trust. See the notice above.");
  }
}

export const trusted = signal<Founding | undefined>(undefined);
export const heir = signal<Heir | undefined>(undefined);
/** By one that is no heir. */
export const ledgerReplaced = signal(false);

/** What the player has pasted. The node's own key and policy prove nothing about the node. */
export const givenKey = stored("key");
export const givenPolicy = stored("policy");
export const policy = computed(() => new Policy(givenPolicy.text.value));
export const isWrongKey = computed(
  () => ![undefined, ledger.value?.key].includes(givenKey.text.value) && ledger.value !== undefined,
);

let checked: { claim: string; founding: Founding } | undefined;

const isPinned = (ledgerId: string) => (storage.get("ledger") ?? ledgerId) === ledgerId;
export const isTrusted = (ledgerId: string) => isPinned(ledgerId) && !isWrongKey.peek();

/** The most entries that this browser has ever seen signed. */
export const longestSeen = (ledgerId: string) =>
  Number(storage.get(`checkpoint:${ledgerId}`)?.split("\n")[1] ?? 0);

/** Giving an heir's key is following it, as in the terminal. An empty text withdraws the key. */
export function giveKey(pasted: string): void {
  const key = pasted.replace(/[\s"'“”]/g, "");
  if (key && !parseKey(key, LOG_KEY))
    throw new Error(
      "That is not a ledger’s key, or it is cut short. One reads NAME+8 hex digits+44 more characters.",
    );
  givenKey.set(key || undefined);
  if (heir.value?.key === key) followHeir(heir.value);
}

export function givePolicy(pasted: string): void {
  const text = pasted
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00a0\ufeff]/g, " ")
    .trimEnd();
  if (text) new Policy(text);
  givenPolicy.set(text || undefined);
}

/** The key of the ledger that is left would only stand in the way. */
function leaveFor(key: string | undefined): void {
  if (givenKey.text.value !== key) givenKey.set(undefined);
  startAfresh();
}

/** The last checkpoint that this browser saw of the ledger that it left for this heir. */
export const predecessorsCheckpoint = (heirId: string) =>
  storage.get(`checkpoint:${storage.get(`predecessor:${heirId}`) ?? ""}`);

export function trustNewLedger(): void {
  storage.set("ledger", ledger.value?.id ?? "");
  leaveFor(ledger.value?.key);
}

export function followHeir(chosen: Heir): void {
  storage.set(`predecessor:${chosen.id}`, chosen.earlier.id);
  storage.set(
    `checkpoint:${chosen.id}`,
    storage.get(`checkpoint:${chosen.id}`) ?? chosen.succession.checkpoint.note,
  );
  pin(chosen);
  leaveFor(chosen.key);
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
  const checkpoint = note === undefined ? undefined : await openCheckpoint(note, key);
  const extendsSeen =
    !checkpoint || (await askLog(founding.key, { prefixes: [checkpoint.size] })).beginsWith(checkpoint);
  return { ...founding, succession, earlier: { id, key, checkpoint }, extendsSeen };
}

/** Throws unless the node serves the ledger that this browser trusts. */
export async function trustedLedger(): Promise<Founding> {
  const info = ledger.value;
  if (!info) throw new Error("The node cannot be reached.");
  const claim = [info.id, info.key, info.dim, info.spawn_cost].join(" ");
  if (checked?.claim !== claim) checked = { claim, founding: await readFounding(info) };
  const { founding } = checked;

  if (isPinned(founding.id)) heir.value = undefined;
  else if (heir.value?.id !== founding.id) heir.value = await asHeir(founding);
  ledgerReplaced.value = !isPinned(founding.id) && !heir.value;
  if (!isTrusted(founding.id)) throw new Unfollowed();
  if (trusted.value !== founding) pin(founding);
  return (trusted.value = founding);
}

/** One choice holds for every tab. */
export function watchOtherTabs(): void {
  effect(() => {
    const stranger = heir.value?.id ?? (ledgerReplaced.value ? ledger.peek()?.id : undefined);
    if (foreignWrites.value > 0 && stranger && isPinned(stranger)) location.reload();
  });
}
