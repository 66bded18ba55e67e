// Verifies in rounds. Each round is one request, with one checkpoint and one seal for all open checks.
import { batch, signal } from "@preact/signals";
import type { Checkpoint } from "@sdk/ledger/note";
import type { Signers } from "@sdk/ledger/policy";
import type { Seal } from "@sdk/ledger/seal";
import type { SignedLog } from "@sdk/ledger/signed-log";
import { Violation } from "@sdk/ledger/violation";
import { ShorterLog } from "@sdk/session/history";
import { api } from "../api";
import { ledger, logChanges } from "../state/connection";
import { askConsistentLog } from "../state/session";
import { afterPaint, sleep, Stopwatch, throttled } from "../state/timing";
import { entries } from "../text";
import { raiseAlarm } from "./alarms";
import { LOG_SIZE, type EntryCheck, type RecordCheck } from "./checks";
import { isWrongKey, trustedLedger, UntrustedLedger } from "./identity";
import {
  allPendingChecks,
  checksAdded,
  hasOpenChecksOffScreen,
  provedSize,
  prunePendingChecks,
  type PendingCheck,
  type Records,
} from "./pending-checks";
import { policy } from "./policies";
import { resumeReceipts } from "./receipts";

const ROUND_MS = 700;
const RETRY_MS = 2000;
const QUIET_MS = 20_000;
/** A seal follows the log by about a second. */
const SEAL_GRACE_MS = 10_000;
const FAILURES_TO_MENTION = 2;
/** The most entries, and the most records, that one request to `/v1/proofs` may ask for. */
const MAX_QUESTIONS = 64;

export interface RoundResult {
  checkpoint: Checkpoint;
  seal?: Seal;
  /** Who cosigned the seal, or why it does not meet the player's policy. */
  signers?: Signers | string;
  /** Whether a seal has reached the size that the log had when this visit began. */
  hasCaughtUp: boolean;
  isSealLate: boolean;
  /** By `Date.now()`. */
  at: number;
}

/** The result of the last round that succeeded. */
export const lastRound = signal<RoundResult | undefined>(undefined);
/** Why the rounds since then have failed. A banner appears only if the failure lasts. */
export const roundFailure = signal<{ error: unknown; lasts: boolean } | undefined>(undefined);

/** A size of the log that no seal has reached yet, and how long it has waited. */
let unsealed: { size: number; waited: Stopwatch } | undefined;
/** When a larger seal last met the policy. */
let newSealAt = 0;
let failures = 0;
let sawOtherLedger = false;
let nextRound: ReturnType<typeof setTimeout> | undefined;

/** Takes checks in order until the round is full. */
function fillRound<T>(pendingChecks: T[], questionsOf: (each: T) => string[], most: number) {
  const questions = new Set<string>();
  const taken: T[] = [];
  for (const each of pendingChecks) {
    if (questions.size >= most) break;
    taken.push(each);
    for (const question of questionsOf(each)) questions.add(question);
  }
  return { taken, questions: [...questions].slice(0, MAX_QUESTIONS) };
}

/** Checks on the screen go first, and ranges of entries last. Records take turns, since they are never finished. */
function planRound() {
  const pending = allPendingChecks().filter(({ needsProof }) => needsProof);
  pending.sort((a, b) => Math.sign(b.watchers) - Math.sign(a.watchers));
  const ofEntries = pending.filter((each): each is PendingCheck<EntryCheck> => "entry" in each.check);
  const ofRecords = pending.filter((each): each is PendingCheck<RecordCheck> => "about" in each.check);
  ofEntries.sort((a, b) => Number("through" in a.check) - Number("through" in b.check));
  ofRecords.sort((a, b) => a.comparedAt - b.comparedAt);
  const recordsOf = ({ check: { about, changesWith } }: PendingCheck<RecordCheck>) =>
    about === LOG_SIZE ? [] : [about, changesWith ?? about];
  return {
    ofEntries: fillRound(ofEntries, (each) => each.unreadEntries(), MAX_QUESTIONS),
    // The last check may need room for its `changesWith` record.
    ofRecords: fillRound(ofRecords, recordsOf, MAX_QUESTIONS - 1),
  };
}

async function runRound(): Promise<void> {
  const founding = await trustedLedger();
  // What was shown while the address served another ledger says nothing about this one.
  if (sawOtherLedger) prunePendingChecks(0);
  sawOtherLedger = false;
  resumeReceipts(founding.id);
  const rules = policy.peek();
  const { ofEntries, ofRecords } = planRound();
  const log = await askConsistentLog(founding, {
    entries: ofEntries.questions,
    records: ofRecords.questions,
  });
  const seal = await log.seal(founding.id);
  if (seal) requireOneStatePerSize(seal);
  const signers = seal && (await rules.evaluate(founding.key, ...seal.notes));

  await afterPaint();
  batch(() => ofEntries.taken.forEach((each) => each.compareWithLog(log)));
  await afterPaint();
  if (rules !== policy.peek()) return;
  batch(() => {
    if (seal && typeof signers === "object") compareRecords(ofRecords.taken, log, seal);
    lastRound.value = { checkpoint: log.checkpoint, seal, signers, ...sealDelay(log, seal), at: Date.now() };
    hasOpenChecksOffScreen.value = allPendingChecks().some(
      ({ isOpen, watchers }) => isOpen && watchers === 0,
    );
  });
  prunePendingChecks();
  if (log.isWithholding) throw new Error("The node gives no proof of some of what it shows.");
}

function requireOneStatePerSize({ checkpoint, stateRoot, text }: Seal): void {
  const last = lastRound.peek()?.seal;
  if (last?.checkpoint.size !== checkpoint.size || last.stateRoot === stateRoot) return;
  throw new Violation(`The node has sealed two states after the same ${entries(checkpoint.size)}.`, {
    name: "seal.evidence",
    text: `lifeledger/1 evidence\nof a seal\n\n${text}`,
  });
}

function compareRecords(pendingChecks: PendingCheck<RecordCheck>[], log: SignedLog, seal: Seal): void {
  if (seal.checkpoint.size > provedSize.value) newSealAt = performance.now();
  const proved = new Map<string, ReturnType<Records>>([
    [LOG_SIZE, { fields: [String(seal.checkpoint.size)] }],
  ]);
  const recordOf = (about: string) =>
    proved.get(about) ?? proved.set(about, log.record(about, seal)).get(about);
  if (pendingChecks.filter((each) => each.compareWithSeal(log, seal, recordOf)).length > 0)
    logChanges.value++;
  provedSize.value = Math.max(provedSize.value, seal.checkpoint.size);
}

/** A seal that advances but stays far behind counts as late too. */
function sealDelay({ checkpoint }: SignedLog, seal: Seal | undefined) {
  const sealed = seal?.checkpoint.size ?? 0;
  const isReached = sealed >= (unsealed?.size ?? checkpoint.size);
  if (isReached) unsealed = undefined;
  if (sealed < checkpoint.size) unsealed ??= { size: checkpoint.size, waited: new Stopwatch() };
  return {
    hasCaughtUp: isReached || lastRound.peek()?.hasCaughtUp === true,
    isSealLate: (unsealed?.waited.lap() ?? 0) > SEAL_GRACE_MS,
  };
}

/** A screen can show more records than one round compares with the newest seal. */
const isDue = ({ check, isOpen, needsProof, comparedAt }: PendingCheck) =>
  isOpen || (needsProof && "about" in check && comparedAt < newSealAt);

/** If the address changed ledgers between two requests, a mismatch is no reason for an alarm. */
async function stillServes(id: string | undefined): Promise<boolean> {
  return (await api.ledger.load().catch(() => undefined))?.id === id;
}

const round = throttled(ROUND_MS, async () => {
  clearTimeout(nextRound);
  const [id, startedAt] = [ledger.peek()?.id, performance.now()];
  if (!id) return;
  try {
    await runRound();
    [roundFailure.value, failures] = [undefined, 0];
  } catch (error) {
    if (error instanceof ShorterLog) for (const each of allPendingChecks()) each.resetMismatchTimer();
    if (error instanceof Violation && (await stillServes(id))) raiseAlarm(error);
    sawOtherLedger ||= error instanceof UntrustedLedger;
    const isExplained = error instanceof Violation || error instanceof UntrustedLedger;
    roundFailure.value = { error, lasts: !isExplained && ++failures >= FAILURES_TO_MENTION };
  }
  const { isSealLate, signers } = lastRound.peek() ?? {};
  const isStuck = roundFailure.peek() !== undefined || isSealLate === true || typeof signers === "string";
  const isWaiting = unsealed ?? allPendingChecks().some(isDue);
  if (!document.hidden) nextRound = setTimeout(round, isStuck ? RETRY_MS : isWaiting ? 0 : QUIET_MS);
  // Proofs take no more than half of a slow link's time.
  await sleep(Math.min(RETRY_MS, Math.max(0, performance.now() - startedAt - ROUND_MS)));
});

export function startVerifying(): void {
  for (const cause of [logChanges, checksAdded, isWrongKey]) cause.subscribe(round);
  document.addEventListener("visibilitychange", round);
  // What was proved under one policy is not proved under another.
  policy.subscribe(startOver);
}

function startOver(): void {
  batch(() => {
    [provedSize.value, lastRound.value] = [0, undefined];
    for (const each of allPendingChecks()) each.reopen();
  });
  round();
}
