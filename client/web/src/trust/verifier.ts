// Rounds of questions to the node: one request, one checkpoint and one seal for all that is open.
import { batch, signal } from "@preact/signals";
import { api } from "../ledger/api";
import type { Checkpoint } from "../ledger/checkpoint";
import type { Backing } from "../ledger/policy";
import type { Seal } from "../ledger/seal";
import type { SignedLog } from "../ledger/signed-log";
import { Violation } from "../ledger/violation";
import { ledger, news } from "../state/connection";
import { afterPaint, sleep, Stopwatch, throttled } from "../state/timing";
import { entries } from "../text";
import { raiseAlarm } from "./alarms";
import { LOG_SIZE, type EntryClaim, type RecordClaim } from "./claims";
import { allCases, filings, hasLooseEnds, provedSize, pruneCases, type Case, type Records } from "./docket";
import { askConsistentLog, Shorter } from "./history";
import { isWrongKey, trustedLedger, Unfollowed } from "./identity";
import { policy } from "./policies";
import { resumeReceipts } from "./receipts";

const ROUND_MS = 700;
const RETRY_MS = 2000;
const QUIET_MS = 20_000;
/** A seal follows the log by about a second. */
const SEAL_PATIENCE_MS = 10_000;
const FAILURES_TO_MENTION = 2;
/** As many of a kind as `/v1/proofs` takes. */
const MOST_QUESTIONS = 64;

export interface Findings {
  checkpoint: Checkpoint;
  seal?: Seal;
  /** Who backs the seal, or why it does not meet the player's policy. */
  backing?: Backing | string;
  /** Whether a seal has reached the log as this visit first saw it. */
  hasCaughtUp: boolean;
  isSealLate: boolean;
  /** By `Date.now()`. */
  at: number;
}

/** Of the last round that worked. */
export const findings = signal<Findings | undefined>(undefined);
/** Why the rounds since have not, short of a lie. One failure is not worth a banner. */
export const doubt = signal<{ error: unknown; lasts: boolean } | undefined>(undefined);

/** A size that the log has had for that long, and no seal yet. */
let unsealed: { size: number; waited: Stopwatch } | undefined;
/** When a larger seal last met the policy. */
let newSealAt = 0;
let failures = 0;
let hasStrayed = false;
let nextRound: ReturnType<typeof setTimeout> | undefined;

/** Takes cases, in order, until they ask as much as one round can. */
function fillRound<T>(cases: T[], questionsOf: (each: T) => string[], most: number) {
  const questions = new Set<string>();
  const taken: T[] = [];
  for (const each of cases) {
    if (questions.size >= most) break;
    taken.push(each);
    for (const question of questionsOf(each)) questions.add(question);
  }
  return { taken, questions: [...questions].slice(0, MOST_QUESTIONS) };
}

/** What is on the screen goes first, and ranges of entries last. Records take turns, since they stay pending. */
function planRound() {
  const pending = allCases().filter(({ isPending }) => isPending);
  pending.sort((a, b) => Math.sign(b.watchers) - Math.sign(a.watchers));
  const ofEntries = pending.filter((each): each is Case<EntryClaim> => "entry" in each.claim);
  const ofRecords = pending.filter((each): each is Case<RecordClaim> => "about" in each.claim);
  ofEntries.sort((a, b) => Number("through" in a.claim) - Number("through" in b.claim));
  ofRecords.sort((a, b) => a.comparedAt - b.comparedAt);
  const recordsOf = ({ claim: { about, sentinel } }: Case<RecordClaim>) =>
    about === LOG_SIZE ? [] : [about, sentinel ?? about];
  return {
    ofEntries: fillRound(ofEntries, (each) => each.unreadEntries(), MOST_QUESTIONS),
    // The last one may need room for its sentinel.
    ofRecords: fillRound(ofRecords, recordsOf, MOST_QUESTIONS - 1),
  };
}

async function holdRound(): Promise<void> {
  const founding = await trustedLedger();
  // What another ledger showed here meanwhile is no claim about this one.
  if (hasStrayed) pruneCases(0);
  hasStrayed = false;
  resumeReceipts(founding.id);
  const rules = policy.peek();
  const { ofEntries, ofRecords } = planRound();
  const log = await askConsistentLog(founding, {
    entries: ofEntries.questions,
    records: ofRecords.questions,
  });
  const seal = await log.seal(founding.id);
  if (seal) refuseSecondState(seal);
  const backing = seal && (await rules.weigh(founding.key, ...seal.notes));

  await afterPaint();
  batch(() => ofEntries.taken.forEach((each) => each.tryInLog(log)));
  await afterPaint();
  if (rules !== policy.peek()) return;
  batch(() => {
    if (seal && typeof backing === "object") compareRecords(ofRecords.taken, log, seal);
    findings.value = { checkpoint: log.checkpoint, seal, backing, ...timeliness(log, seal), at: Date.now() };
    hasLooseEnds.value = allCases().some(({ isOpen, watchers }) => isOpen && watchers === 0);
  });
  pruneCases();
  if (log.isWithholding) throw new Error("The node gives no proof of some of what it shows.");
}

function refuseSecondState({ checkpoint, stateRoot, text }: Seal): void {
  const last = findings.peek()?.seal;
  if (last?.checkpoint.size !== checkpoint.size || last.stateRoot === stateRoot) return;
  throw new Violation(`The node has sealed two states after the same ${entries(checkpoint.size)}.`, {
    name: "seal.evidence",
    text: `lifeledger/1 evidence\nof a seal\n\n${text}`,
  });
}

function compareRecords(cases: Case<RecordClaim>[], log: SignedLog, seal: Seal): void {
  if (seal.checkpoint.size > provedSize.value) newSealAt = performance.now();
  const proved = new Map<string, ReturnType<Records>>([
    [LOG_SIZE, { fields: [String(seal.checkpoint.size)] }],
  ]);
  const recordOf = (about: string) =>
    proved.get(about) ?? proved.set(about, log.record(about, seal)).get(about);
  if (cases.filter((each) => each.tryUnderSeal(log, seal, recordOf)).length > 0) news.value++;
  provedSize.value = Math.max(provedSize.value, seal.checkpoint.size);
}

/** A seal that moves on, but always far behind, is as late as one that stands still. */
function timeliness({ checkpoint }: SignedLog, seal: Seal | undefined) {
  const sealed = seal?.checkpoint.size ?? 0;
  const isReached = sealed >= (unsealed?.size ?? checkpoint.size);
  if (isReached) unsealed = undefined;
  if (sealed < checkpoint.size) unsealed ??= { size: checkpoint.size, waited: new Stopwatch() };
  return {
    hasCaughtUp: isReached || findings.peek()?.hasCaughtUp === true,
    isSealLate: (unsealed?.waited.lap() ?? 0) > SEAL_PATIENCE_MS,
  };
}

/** A screen can show more records than one round compares with the newest seal. */
const isDue = ({ claim, isOpen, isPending, comparedAt }: Case) =>
  isOpen || (isPending && "about" in claim && comparedAt < newSealAt);

/** A node that gave way to another between two requests has told no lie. */
async function isStill(id: string | undefined): Promise<boolean> {
  return (await api.ledger.load().catch(() => undefined))?.id === id;
}

const round = throttled(ROUND_MS, async () => {
  clearTimeout(nextRound);
  const [id, startedAt] = [ledger.peek()?.id, performance.now()];
  if (!id) return;
  try {
    await holdRound();
    [doubt.value, failures] = [undefined, 0];
  } catch (error) {
    if (error instanceof Shorter) for (const each of allCases()) each.forgive();
    if (error instanceof Violation && (await isStill(id))) raiseAlarm(error);
    hasStrayed ||= error instanceof Unfollowed;
    const isExplained = error instanceof Violation || error instanceof Unfollowed;
    doubt.value = { error, lasts: !isExplained && ++failures >= FAILURES_TO_MENTION };
  }
  const { isSealLate, backing } = findings.peek() ?? {};
  const isStuck = doubt.peek() !== undefined || isSealLate === true || typeof backing === "string";
  const isWaiting = unsealed ?? allCases().some(isDue);
  if (!document.hidden) nextRound = setTimeout(round, isStuck ? RETRY_MS : isWaiting ? 0 : QUIET_MS);
  // Proofs take no more than half of a slow link's time.
  await sleep(Math.min(RETRY_MS, Math.max(0, performance.now() - startedAt - ROUND_MS)));
});

export function startVerifying(): void {
  for (const cause of [news, filings, isWrongKey]) cause.subscribe(round);
  document.addEventListener("visibilitychange", round);
  // What was proved under one policy is not proved under another.
  policy.subscribe(startOver);
}

function startOver(): void {
  batch(() => {
    [provedSize.value, findings.value] = [0, undefined];
    for (const each of allCases()) each.reopen();
  });
  round();
}
