// Turns the results of all checks into the badge's label and its explanation.
import { signal } from "@preact/signals";
import type { Signers } from "@sdk/ledger/policy";
import { ShorterLog } from "@sdk/session/history";
import { isOffline } from "../state/connection";
import { ago, count, entries, messageOf, number } from "../text";
import { alarms } from "./alarms";
import { successor, isWrongKey, ledgerReplaced } from "./identity";
import { hasOpenChecksOffScreen, provedSize } from "./pending-checks";
import { awaitedReceipts } from "./receipts";
import { roundFailure, lastRound, type RoundResult } from "./verifier";

/** Validators sign the seal again each minute, even if the ledger is quiet. */
const OLD_SEAL_MS = 5 * 60_000;

/** How many things on the screen are marked as not proved, or have not arrived. */
export const unprovedShown = signal(0);
/** How many things on the screen are marked as impossible to prove. */
export const unprovableShown = signal(0);

interface BadgeStatus {
  tone: "good" | "waiting" | "unsure" | "bad";
  words: string;
  /** Who signed the seal, and when. */
  basis?: string;
  meaning: string;
}

function describeSigners({ validators, ofValidators, witnesses }: Signers): string {
  const seenBy = witnesses > 0 ? ` + ${count(witnesses, "witness", "witnesses")}` : "";
  return ofValidators > 0
    ? `${validators} of ${count(ofValidators, "validator")}${seenBy}`
    : `operator${seenBy || " only"}`;
}

function age(milliseconds: number): string {
  if (milliseconds < -OLD_SEAL_MS) return "dated ahead of your clock";
  return milliseconds >= 5000 && milliseconds < 60_000
    ? `${Math.floor(milliseconds / 1000)} s ago`
    : ago(milliseconds);
}

export function describeLateSeal({ checkpoint, seal }: RoundResult): string {
  return seal
    ? `The node’s seal has stayed behind: it covers ${number(seal.checkpoint.size)} of ${entries(checkpoint.size)}. Anything newer is not proved.`
    : "The node has published no seal, so nothing that it shows is proved.";
}

const unsure = (words: string, meaning: string, basis?: string) =>
  ({ tone: "unsure", words, meaning, basis }) as const;

function underSeal(found: RoundResult): BadgeStatus {
  const { signers, isSealLate, hasCaughtUp, at } = found;
  if (typeof signers === "string")
    return unsure("Policy not met", `The seal does not meet your policy. ${signers}`);
  if (!signers) return isSealLate ? unsure("No seal", describeLateSeal(found)) : CHECKING;

  const ageMs = Date.now() - (signers.signedAt === undefined ? at : signers.signedAt * 1000);
  const basis = `${describeSigners(signers)}, ${age(ageMs)}`;
  if (isSealLate) return unsure("Seal is behind", describeLateSeal(found), basis);
  if (signers.ofValidators > 0 && signers.witnesses === 0 && ageMs > OLD_SEAL_MS) {
    const meaning =
      "Your validators have not signed lately. They may be offline, or this may be an old copy of the ledger.";
    return unsure("Seal is old", meaning, basis);
  }
  const sealed = `The seal covers ${entries(provedSize.value)}.`;
  if (
    !hasCaughtUp ||
    hasOpenChecksOffScreen.value ||
    unprovedShown.value + awaitedReceipts.value.length > 0
  ) {
    const meaning = `${sealed} Something has not arrived yet, or is newer, or is still being checked. Anything with a dotted ring will be compared with the next seal.`;
    return { tone: "waiting", words: "Not yet proved", basis, meaning };
  }
  const meaning = `${sealed} Each board, balance, token and move on the screen has been found in it.`;
  if (unprovableShown.value > 0) {
    const rest =
      "A list or a past board that has a grey ring may leave something out. This browser cannot check that.";
    return { tone: "waiting", words: "Partly verified", basis, meaning: `${meaning} ${rest}` };
  }
  return { tone: "good", words: "Verified", basis, meaning };
}

const CHECKING: BadgeStatus = {
  tone: "waiting",
  words: "Checking…",
  meaning: "Nothing has been proved yet.",
};

export function badgeStatus(): BadgeStatus {
  const bad = (words: string): BadgeStatus => ({ tone: "bad", words, meaning: "See the warning above." });
  if (alarms.value.length > 0) return bad("Check failed");
  if (successor.value)
    return successor.value.extendsSeen ? { ...bad("New key"), tone: "unsure" } : bad("Diverged");
  if (ledgerReplaced.value) return bad("Another ledger");
  if (isWrongKey.value) return bad("Wrong key");
  if (isOffline.value) return unsure("Offline", "The node cannot be reached, so this may be out of date.");
  if (roundFailure.value) {
    const { error } = roundFailure.value;
    return unsure(error instanceof ShorterLog ? "Log is shorter" : "Unchecked", messageOf(error));
  }
  return lastRound.value ? underSeal(lastRound.value) : CHECKING;
}
