// What this browser has checked for itself.

import { computed, effect, signal } from "@preact/signals";
import { api } from "../ledger/api";
import { openCheckpoint, type Checkpoint } from "../ledger/checkpoint";
import { checkExtends } from "../ledger/consistency";
import { Fork } from "../ledger/evidence";
import { tilesOf, type Founding } from "../ledger/founding";
import { checkProof } from "../ledger/proof";
import { Violation } from "../ledger/violation";
import { messageOf, number } from "../text";
import { ledger, logSize } from "./connection";
import { trustedLedger, Unfollowed } from "./identity";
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

/** What the node signed or said when it was caught, for others to check. */
const evidence = new Set<string>();
let forkEvidence: string | undefined;
const inOrder = serialQueue();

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

/** A shorter log passes for one that lags, unless a new move of ours has been seen to land in it. */
async function refuseKnownRollback(seen: Checkpoint, known: Checkpoint, info: Founding): Promise<void> {
  const note = storage.get(`conflicting:${info.id}`);
  if (note === undefined) return;
  const conflicting = openCheckpoint(note, info.key);
  if (conflicting.size > seen.size) return;
  try {
    await checkExtends(conflicting, seen, tilesOf(info));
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
async function compareWithPinned(seen: Checkpoint, info: Founding): Promise<void> {
  if (seen.size <= (info.succession?.index ?? 0))
    throw new Violation("The checkpoint is of entries from before its key took over.");
  const name = `checkpoint:${info.id}`;
  const stored = storage.get(name);
  const known = stored === undefined ? seen : openCheckpoint(stored, info.key);
  const [older, newer] = known.size <= seen.size ? [known, seen] : [seen, known];
  try {
    await checkExtends(older, newer, tilesOf(info));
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

/** A node that gave way to another between two requests has told no lie. */
async function requireSameLedger(id: string | undefined): Promise<void> {
  const now = await api.ledger().catch(() => undefined);
  if (now && now.id !== id) throw new Error("The node’s ledger has just changed.");
}

/** Runs a check on something fetched from the node, and raises the alarm if it proves false. */
function examine(
  fetchExhibit: () => Promise<string>,
  check: (exhibit: string, info: Founding) => Checkpoint,
) {
  return inOrder(async () => {
    const asked = ledger.value?.id;
    let exhibit = "";
    try {
      const info = await trustedLedger();
      exhibit = await fetchExhibit();
      await compareWithPinned(check(exhibit, info), info);
      return exhibit;
    } catch (error) {
      if (error instanceof Fork) forkEvidence = error.evidence;
      else if (error instanceof Violation) await requireSameLedger(asked);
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
      if (error instanceof Violation || error instanceof Unfollowed) return;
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
    if (error instanceof Unfollowed) doubt.value = undefined;
    if (error instanceof Violation || error instanceof Unfollowed) return;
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
