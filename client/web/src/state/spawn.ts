// Runs the library's steps of a spawn with this browser's claims, moves and workers.
import { boardOf } from "@sdk/ledger/rows";
import { parseRule } from "@sdk/life/spelling";
import * as steps from "@sdk/session/spawn";
import { findScore } from "../lab/use-fate";
import { alarmAndRethrow } from "../trust/alarms";
import { trustedLedger } from "../trust/identity";
import { attemptsAt, noteOutcome, saveFile, storeProof, type Claim } from "./claims";
import { playOrThrow } from "./moves";
import { session } from "./session";

export interface Spawned extends steps.Spawned {
  /** The name of the claim file, if it was saved because the browser could not store the claim. */
  savedAs?: string;
}

export async function claimAndSpawn(
  claim: Claim,
  press: Pick<steps.Spawning, "consent" | "isNew" | "before">,
): Promise<Spawned> {
  const { id } = await trustedLedger();
  let savedAs: string | undefined;
  const spawned = await steps
    .claimAndSpawn(session, claim, {
      ...press,
      attempts: attemptsAt(claim, id),
      play: (calls, retrying) => playOrThrow(calls, { ...retrying, account: claim.sender }),
      score: () => findScore(boardOf(claim.rows), parseRule(claim.rule), claim.lifespan),
      storeProof: (proof) => (savedAs = storeProof(claim, proof) ? undefined : saveFile(claim, proof)),
    })
    .catch(alarmAndRethrow);
  noteOutcome(claim, { game: spawned.game });
  return { ...spawned, savedAs };
}

/** Looks in the log for an earlier attempt, and notes its game. */
export async function findSpawn(claim: Claim, ledgerId: string): Promise<Spawned | undefined> {
  const spawned = await steps.findSpawn(session, claim, attemptsAt(claim, ledgerId)).catch(alarmAndRethrow);
  if (spawned) noteOutcome(claim, { game: spawned.game });
  return spawned;
}
