// What this browser has checked for itself. It trusts the first ledger that it meets at an address.

import { computed, effect, signal } from "@preact/signals";
import { api } from "../ledger/api";
import { openCheckpoint, type Checkpoint } from "../ledger/checkpoint";
import { checkExtends } from "../ledger/consistency";
import { Fork } from "../ledger/evidence";
import { checkProof } from "../ledger/proof";
import { idOf } from "../ledger/transaction";
import type { LedgerInfo } from "../ledger/types";
import { Violation } from "../ledger/violation";
import { messageOf, number } from "../text";
import { ledger, logSize } from "./connection";
import { storage } from "./storage";
import { serialQueue, sleep, throttled } from "./timing";

const CHECKPOINT_INTERVAL_MS = 2000;
const RETRY_MS = 3000;
const PROOF_ATTEMPTS = 20;
const MAX_ALARMS = 20;

export const alarms = signal<string[]>([]);
export const checkpoint = signal<Checkpoint | undefined>(undefined);
/** Why the newest checkpoint could not be checked, short of a lie. */
export const doubt = signal<string | undefined>(undefined);
export const stepsChecked = signal(0);
export const provenMoves = signal<number[]>([]);
export const unprovenMoves = signal<number[]>([]);
export const ledgerReplaced = signal(false);

/** What the node signed or said when it was caught, for others to check. */
const evidence = new Set<string>();
let forkEvidence: string | undefined;
const inOrder = serialQueue();
let checkedGenesis: string | undefined;

export function raiseAlarm(message: string, ...exhibits: string[]): void {
  if (alarms.value.includes(message) || alarms.value.length >= MAX_ALARMS) return;
  alarms.value = [...alarms.value, message];
  for (const exhibit of exhibits) evidence.add(exhibit);
}

/** That of a fork can be checked by a program. Anything else is for people to read. */
export function evidenceFile(): { name: string; text: string } {
  if (forkEvidence) return { name: "fork.evidence", text: forkEvidence };
  const parts = [
    `Key: ${ledger.value?.key ?? ""}`,
    ...alarms.value,
    checkpoint.value?.note ?? "",
    ...evidence,
  ];
  return { name: "lifeledger-evidence.txt", text: parts.join("\n\n") };
}

/** The most entries that this browser has ever seen signed. */
export const longestSeen = (ledgerId: string) =>
  Number(storage.get(`checkpoint:${ledgerId}`)?.split("\n")[1] ?? 0);

export function trustNewLedger(): void {
  storage.set("ledger", ledger.value?.id ?? "");
  location.reload();
}

/** The ledger's id is the hash of its genesis, which in turn fixes the key and the rules. */
async function trustedLedger(): Promise<LedgerInfo> {
  const info = ledger.value;
  if (!info) throw new Error("The node cannot be reached.");
  const claim = [info.id, info.key, info.dim, info.spawn_cost].join(" ");
  if (claim === checkedGenesis) return info;

  const { text } = await api.entry(0);
  const fields = /^lifeledger\/1 genesis\nkey (\S+)\nsalt [0-9a-f]{32}\ndim (\d+)\nspawn_cost (\d+)\n$/.exec(
    text,
  );
  if (!fields || claim !== [idOf(text), ...fields.slice(1)].join(" ")) {
    throw new Violation("The ledger's id, key or rules are not those of its genesis.");
  }
  if ((storage.get("ledger") ?? info.id) !== info.id) {
    ledgerReplaced.value = true;
    throw new Violation("This address now serves a different ledger from the one that you used before.");
  }
  storage.set("ledger", info.id);
  checkedGenesis = claim;
  return info;
}

/** A shorter log passes for one that lags, unless a new move of ours has been seen to land in it. */
async function refuseKnownRollback(seen: Checkpoint, known: Checkpoint, info: LedgerInfo): Promise<void> {
  const note = storage.get(`conflicting:${info.id}`);
  if (note === undefined) return;
  const conflicting = openCheckpoint(note, info.key);
  if (conflicting.size > seen.size) return;
  try {
    await checkExtends(conflicting, seen, api.tile);
  } catch {
    return;
  }
  throw new Fork(
    `History was rewritten: the node had signed ${number(known.size)} entries, and then put your new move in a log of ${number(conflicting.size)}. It was rolled back.`,
    known,
    conflicting,
  );
}

/** Holds a checkpoint against the largest seen so far, on this visit or an earlier one. */
async function compareWithPinned(seen: Checkpoint, info: LedgerInfo): Promise<void> {
  const name = `checkpoint:${info.id}`;
  const stored = storage.get(name);
  const known = stored === undefined ? seen : openCheckpoint(stored, info.key);
  const [older, newer] = known.size <= seen.size ? [known, seen] : [seen, known];
  try {
    await checkExtends(older, newer, api.tile);
  } catch (error) {
    if (error instanceof Violation) evidence.add(known.note);
    if (error instanceof Violation || newer === seen) throw error;
    await refuseKnownRollback(seen, known, info);
    throw new Error(
      `The node's log has ${number(seen.size)} entries, but it signed ${number(known.size)} before. It is lagging, or it was rolled back.`,
    );
  }
  if (storage.get(name) === stored) storage.set(name, newer.note);
  checkpoint.value = newer;
}

/** Runs a check on something fetched from the node, and raises the alarm if it proves false. */
function examine(
  fetchExhibit: () => Promise<string>,
  check: (exhibit: string, info: LedgerInfo) => Checkpoint,
) {
  return inOrder(async () => {
    let exhibit = "";
    try {
      const info = await trustedLedger();
      exhibit = await fetchExhibit();
      await compareWithPinned(check(exhibit, info), info);
      return exhibit;
    } catch (error) {
      if (error instanceof Fork) forkEvidence = error.evidence;
      if (error instanceof Violation) raiseAlarm(error.message, exhibit);
      throw error;
    }
  });
}

/** Gives the entry's proof file, once it has been found good. It was made after `seenBefore` entries were signed. */
export const proveEntry = (index: number, text: string, seenBefore = 0) =>
  examine(
    () => api.proof(index),
    (file, { id, key }) => {
      const signed = checkProof(file, index, text, key);
      if (index < seenBefore) storage.set(`conflicting:${id}`, signed.note);
      return signed;
    },
  );

/** A receipt is a promise, so a node that never backs it with a proof is called out too. */
export async function proveOwnMove(index: number, text: string, seenBefore: number): Promise<void> {
  unprovenMoves.value = [...unprovenMoves.value, index];
  for (let attempt = 1; ; attempt++) {
    try {
      await proveEntry(index, text, seenBefore);
      provenMoves.value = [...provenMoves.value, index];
      unprovenMoves.value = unprovenMoves.value.filter((other) => other !== index);
      return;
    } catch (error) {
      if (error instanceof Violation) return;
      if (attempt === PROOF_ATTEMPTS) {
        raiseAlarm(
          `The node accepted your move as entry ${number(index)}, but has given no proof of it.`,
          text,
        );
      }
      await sleep(RETRY_MS);
    }
  }
}

const checkCheckpoint = throttled(CHECKPOINT_INTERVAL_MS, async () => {
  try {
    await examine(api.checkpoint, (note, { key }) => openCheckpoint(note, key));
    doubt.value = undefined;
  } catch (error) {
    if (error instanceof Violation) return;
    doubt.value = messageOf(error);
    setTimeout(checkCheckpoint, RETRY_MS);
  }
});

export function startVerifying(): void {
  const head = computed(() => ledger.value && `${ledger.value.id} ${ledger.value.key} ${logSize.value}`);
  effect(() => {
    if (head.value) checkCheckpoint();
  });
}
