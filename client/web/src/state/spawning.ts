// The one spawn that is under way in this browser. Every tab shows it, and another page takes it over if its own closes.
import { computed, signal } from "@preact/signals";
import type { Schemas } from "@sdk/ledger/types";
import type { Board } from "@sdk/life/board";
import { IsCopy, NoClaims, StartTaken, type Consent } from "@sdk/session/spawn";
import { gameName, messageOf } from "../text";
import { pinnedId } from "../trust/policies";
import { claimOn, claims, noteOutcome, proofsOf, saveFile, type Claim } from "./claims";
import { ledger } from "./connection";
import { pendingMove } from "./moves";
import { navigate, paths, route } from "./router";
import { isInOtherTab, tasksOfThisTab } from "./shared-moves";
import { claimAndSpawn, type Spawned } from "./spawn";
import { randomId, storage, stored } from "./storage";
import { sleep } from "./timing";
import { clearError, notify } from "./toasts";

/** After this long, a spawn that is not signed waits for another press, so that no credits go unexpectedly. */
const WANTED_FOR_MS = 600_000;
const TOO_LATE = "The spawn was not finished within 10 minutes, so it was stopped.";
const WAIT_MS = 200;

interface Task {
  id: string;
  hash: string;
  consent: Consent;
  /** By `Date.now()`. */
  askedAt: number;
  /** Set once the spawn may have been signed. From then on it cannot be cancelled. */
  isPaying?: boolean;
}

/** With an appraisal, it asks whether to spawn a copy. Without, it asks whether to spawn in the open. */
export interface Question {
  claim: Claim;
  consent: Consent;
  appraisal?: Schemas["Appraisal"];
}

const storedTask = stored("spawning");
const parseTask = (text = "null") => JSON.parse(text) as Task | null;
const task = computed(() => parseTask(storedTask.text.value));
const taskId = computed(() => task.value?.id);

/** Reads the storage itself, since a tab that has just woken may not have heard of a change yet. */
const isCurrent = (id: string) => parseTask(storage.get("spawning"))?.id === id;

export const claimUnderWay = computed(() => claims.value.find(({ hash }) => hash === task.value?.hash));

export const isSpawning = () => task.value !== null || pendingMove("spawn") !== undefined;

export const canCancel = () => task.value !== null && !task.value.isPaying;

/** Works from any tab. The claim stays. */
export function cancelSpawn(): void {
  storedTask.set(undefined);
  notify("The spawn is cancelled.");
}

/** What the player must answer, in this tab's lab, before the spawn goes on. */
export const question = signal<Question | undefined>(undefined);

export interface Start {
  sender: string;
  rule: string;
  board: Board;
  lifespan?: number;
}

export async function spawn({ sender, rule, board, lifespan }: Start, consent: Consent = {}): Promise<void> {
  if (isSpawning()) return;
  const { claim, isNew } = claimOn(sender, rule, board, lifespan);
  await run(claim, { consent, askedAt: Date.now() }, isNew);
}

async function run(claim: Claim, asked: Omit<Task, "id" | "hash">, isNew = false) {
  const [id, visit, { consent }] = [randomId(), route.value, asked];
  const isInLab = () => route.value.path === "/lab";
  const store = (isPaying?: boolean) =>
    storedTask.set(JSON.stringify({ ...asked, id, hash: claim.hash, isPaying } satisfies Task));
  function before(step: string) {
    if (!isCurrent(id)) throw new Error("The spawn was cancelled, or another tab has taken it over.");
    if (Date.now() > asked.askedAt + WANTED_FOR_MS) throw new Error(TOO_LATE);
    if (step === "pay") store(true);
  }
  tasksOfThisTab.add(id);
  store(asked.isPaying);
  question.value = undefined;
  clearError();
  try {
    const spawned = await claimAndSpawn(claim, { consent, isNew, before });
    if (route.value === visit && isInLab()) navigate(paths.game(spawned.game));
    notify(describe(spawned));
  } catch (error) {
    if (!isCurrent(id)) return;
    if (error instanceof NoClaims || error instanceof IsCopy) {
      question.value = { claim, consent, appraisal: error instanceof IsCopy ? error.appraisal : undefined };
      if (!isInLab()) notify(`${error.message} Open the lab to choose what to do.`, "error");
    } else reportFailure(claim, error);
  } finally {
    tasksOfThisTab.delete(id);
    if (isCurrent(id)) storedTask.set(undefined);
  }
}

function describe({ game, wasSpawned, isShifted, mayBeCopy, savedAs }: Spawned): string {
  if (wasSpawned)
    return `You have spawned ${isShifted ? "a shift of " : ""}this start as ${gameName(game)}, and paid for it once.`;
  return [
    `You spawned ${gameName(game)}.`,
    isShifted &&
      "Someone took the same cells after your claim, so your start was shifted. Your claim still counts.",
    mayBeCopy && "It is not yet known whether it is a copy.",
    savedAs && `This browser could not store your claim, so it is saved as ${savedAs}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Saves the claim file at once, since a node that blocks a spawn could also have the browser clear its storage. */
function reportFailure(claim: Claim, error: unknown): void {
  const failure = messageOf(error);
  if (claims.value.some(({ hash, game }) => hash === claim.hash && game === undefined))
    noteOutcome(claim, { failure });
  const proof = proofsOf(claim).find((each) => each.ledger === pinnedId.text.value);
  // A start that someone had before the claim is not worth a file.
  const isTaken = error instanceof StartTaken;
  const name = proof && !isTaken && saveFile(claim, proof);
  const saved = name ? ` Your claim is saved as ${name}, which shows that you knew this start.` : "";
  notify(failure + saved, "error");
}

/** Takes over the spawn of an earlier page, and from now on that of any tab that closes. */
export function resumeSpawns(): void {
  taskId.subscribe((id) => {
    if (id && !tasksOfThisTab.has(id)) void watch(id);
  });
}

async function watch(id: string): Promise<void> {
  while (isCurrent(id) && (await isInOtherTab(id)));
  // Its signed move is taken over like any other, and is decided first.
  while (isCurrent(id) && (!ledger.peek() || pendingMove("claim", "spawn"))) await sleep(WAIT_MS);
  if (!isCurrent(id)) return;
  const [claim, abandoned] = [claimUnderWay.peek(), task.peek()];
  if (claim && abandoned) await run(claim, abandoned);
  else storedTask.set(undefined);
}
