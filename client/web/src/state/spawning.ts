// The one spawn that is under way in this browser. Every tab shows it, and another page takes it over if its own closes.
import { computed, signal } from "@preact/signals";
import type { Schemas } from "../ledger/types";
import type { Board } from "../life/board";
import { gameName, messageOf } from "../text";
import { pinnedId } from "../trust/policies";
import { download } from "../ui/files";
import { claimOn, claims, fileOf, noteOutcome, proofsOf, type Claim } from "./claims";
import { ledger } from "./connection";
import { pendingMove } from "./moves";
import { navigate, paths, route } from "./router";
import { isInOtherTab, tasksOfThisTab } from "./shared-moves";
import { claimAndSpawn, IsCopy, NoClaims, StartTaken, type Consent, type Spawned } from "./spawn";
import { randomId, stored } from "./storage";
import { sleep } from "./timing";
import { clearError, notify } from "./toasts";

/** After this long, an interrupted spawn waits for another press, so that no credits go unexpectedly. */
const RESUME_WITHIN_MS = 600_000;
const WAIT_MS = 200;

interface Task {
  id: string;
  hash: string;
  consent: Consent;
  /** By `Date.now()`. */
  askedAt: number;
}

/** With an appraisal, it asks whether to spawn a copy. Without, it asks whether to spawn in the open. */
export interface Question {
  claim: Claim;
  consent: Consent;
  appraisal?: Schemas["Appraisal"];
}

const storedTask = stored("spawning");
const task = computed(() => JSON.parse(storedTask.text.value ?? "null") as Task | null);

export const claimUnderWay = computed(() => claims.value.find(({ hash }) => hash === task.value?.hash));

export const isSpawning = () => task.value !== null || pendingMove("spawn") !== undefined;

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

async function run(claim: Claim, { consent, askedAt }: Pick<Task, "consent" | "askedAt">, isNew = false) {
  const [id, visit] = [randomId(), route.value];
  const isInLab = () => route.value.path === "/lab";
  tasksOfThisTab.add(id);
  storedTask.set(JSON.stringify({ id, hash: claim.hash, consent, askedAt } satisfies Task));
  question.value = undefined;
  clearError();
  try {
    const spawned = await claimAndSpawn(claim, consent, isNew);
    if (route.value === visit && isInLab()) navigate(paths.game(spawned.game));
    notify(describe(spawned));
  } catch (error) {
    if (error instanceof NoClaims || error instanceof IsCopy) {
      question.value = { claim, consent, appraisal: error instanceof IsCopy ? error.appraisal : undefined };
      if (!isInLab()) notify(`${error.message} Open the lab to choose what to do.`, "error");
    } else reportFailure(claim, error);
  } finally {
    tasksOfThisTab.delete(id);
    if (task.value?.id === id) storedTask.set(undefined);
  }
}

function describe({ game, wasSpawned, isShifted, mayBeCopy }: Spawned): string {
  if (wasSpawned)
    return `You have spawned ${isShifted ? "a shift of " : ""}this start as ${gameName(game)}, and paid for it once.`;
  return [
    `You spawned ${gameName(game)}.`,
    isShifted &&
      "Someone took the same cells after your claim, so your start was shifted. Your claim still counts.",
    mayBeCopy && "It is not yet known whether it is a copy.",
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
  const file = proof && !(error instanceof StartTaken) ? fileOf(claim, proof) : undefined;
  if (file) download(file.name, file.text);
  const saved = file ? ` Your claim is saved as ${file.name}, which shows that you knew this start.` : "";
  notify(failure + saved, "error");
}

/** Takes over the spawn of an earlier page, and from now on that of any tab that closes. */
export function resumeSpawns(): void {
  task.subscribe((each) => {
    if (each && !tasksOfThisTab.has(each.id)) void watch(each);
  });
}

async function watch(other: Task): Promise<void> {
  const isCurrent = () => task.peek()?.id === other.id;
  while (isCurrent() && (await isInOtherTab(other.id)));
  // Its signed move is taken over like any other, and is decided first.
  while (isCurrent() && (!ledger.peek() || pendingMove("claim", "spawn"))) await sleep(WAIT_MS);
  if (!isCurrent()) return;
  const claim = claimUnderWay.peek();
  if (claim && Date.now() < other.askedAt + RESUME_WITHIN_MS) await run(claim, other);
  else storedTask.set(undefined);
}
