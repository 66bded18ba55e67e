// The claims that this browser has made, with their proofs and the spawns that it has signed for them. Each has a
// name of its own in the storage, so that no tab can overwrite another's.
import { computed, signal } from "@preact/signals";
import { claimFile, claimHash, randomSalt, subjectOf, type ClaimedStart } from "@sdk/ledger/claim";
import { jsonRowsOf } from "@sdk/ledger/rows";
import type { Transaction } from "@sdk/ledger/types";
import type { Board } from "@sdk/life/board";
import type { ClaimProof } from "@sdk/session/spawn";
import type { Attempts } from "@sdk/session/submit";
import { download } from "../ui/files";
import { otherTabWrites, storage } from "./storage";

/** This many claims are kept after their spawn, in case the log loses it. */
const SPAWNED_KEPT = 20;

export interface Claim extends ClaimedStart {
  hash: string;
  /** The sender, the rule and the least shift. */
  subject: string;
  /** By `Date.now()`. */
  madeAt: number;
  /** Unset if the start is not known to settle in time to be ranked. */
  lifespan?: number;
  /** Set once the spawn is proved to be in the log. */
  game?: number;
  /** Why the last attempt to spawn it failed. */
  failure?: string;
}

const ownWrites = signal(0);

function write(name: string, value: object): void {
  storage.set(name, JSON.stringify(value));
  ownWrites.value++;
}

const namesUnder = (prefix: string) => storage.list(prefix).map((rest) => prefix + rest);

const readAll = <T>(prefix: string) =>
  namesUnder(prefix).flatMap((name) => JSON.parse(storage.get(name) ?? "[]") as T | []);

const storedClaims = () => readAll<Claim>("claim:").sort((a, b) => a.madeAt - b.madeAt);

const latest = computed(() => ({ revision: ownWrites.value + otherTabWrites.value, all: storedClaims() }));

/** Oldest first. */
export const claims = computed(() => latest.value.all);

/** Stores a claim on the start. That is the sender's first claim on any shift of it, or else a new one. */
export function claimOn(sender: string, rule: string, board: Board, lifespan?: number) {
  const [subject, rows] = [subjectOf(sender, rule, board), jsonRowsOf(board)];
  const first = storedClaims().find((each) => each.subject === subject);
  const salt = first?.salt ?? randomSalt();
  const start = { sender, salt, rule, rows };
  const claim: Claim = {
    ...start,
    hash: first?.hash ?? claimHash(start),
    subject,
    madeAt: first?.madeAt ?? Date.now(),
    lifespan: lifespan ?? first?.lifespan,
  };
  write(`claim:${claim.hash}`, claim);
  return { claim, isNew: !first };
}

export function noteOutcome(claim: Claim, outcome: Pick<Claim, "game" | "failure">): void {
  write(`claim:${claim.hash}`, { ...claim, failure: undefined, ...outcome });
  const spawned = storedClaims().filter(({ game, hash }) => game !== undefined && hash !== claim.hash);
  spawned.slice(0, -SPAWNED_KEPT).forEach(removeClaim);
}

export function removeClaim({ hash, subject }: Claim): void {
  for (const prefix of [`claim:${hash}`, `claim-proof:${hash}:`, `attempt:${subject}:`])
    for (const name of namesUnder(prefix)) storage.remove(name);
  ownWrites.value++;
}

/** One for each ledger that has logged the claim. */
export const proofsOf = ({ hash }: Claim) => readAll<ClaimProof>(`claim-proof:${hash}:`);

/** Keeps the proof of the earliest entry. Returns whether it and the salt will outlast the tab. */
export function storeProof(claim: Claim, proof: ClaimProof): boolean {
  const name = `claim-proof:${claim.hash}:${proof.ledger}`;
  if (!proofsOf(claim).some(({ ledger, index }) => ledger === proof.ledger && index <= proof.index))
    write(name, proof);
  return storage.isDurable(name) && storage.isDurable(`claim:${claim.hash}`);
}

export const fileOf = (claim: Claim, { index, text }: ClaimProof) => ({
  name: `entry-${index}.claim`,
  text: claimFile(claim, text),
});

/** Saves the claim file among the player's downloads, and returns its name. */
export function saveFile(claim: Claim, proof: ClaimProof): string {
  const { name, text } = fileOf(claim, proof);
  download(name, text);
  return name;
}

/** The spawns of any shift of the start that have been signed, and that may be in the log or still get there. */
export function attemptsAt({ subject }: Claim, ledgerId: string): Attempts {
  const prefix = `attempt:${subject}:${ledgerId}:`;
  const list = () => readAll<Transaction>(prefix);
  const add = (transaction: Transaction) => {
    write(prefix + transaction.signature, transaction);
    // A higher nonce is signed only when other moves are proved to have used the lower ones.
    for (const { nonce, signature } of list())
      if (nonce < transaction.nonce) storage.remove(prefix + signature);
  };
  return { list, add };
}
