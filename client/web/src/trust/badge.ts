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
  /** The badge's two lines. They must make sense to a player who knows nothing about ledgers. */
  words: string;
  note: string;
  /** The same in whole sentences, and as plainly. */
  meaning: string;
  /** For a reader who knows the terms. */
  detail?: string;
  /** Who signed the seal, and when. */
  signedBy?: string;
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

const CHECKING: BadgeStatus = {
  tone: "waiting",
  words: "Checking game record",
  note: "nothing is checked yet",
  meaning: "Your browser has not yet compared what you see with the record.",
};

const lateSeal = (found: RoundResult): BadgeStatus => ({
  tone: "unsure",
  words: found.seal ? "Checks are delayed" : "Nothing can be checked",
  note: found.seal ? "new moves are not confirmed" : "this site gives no proof",
  meaning: `This site has not confirmed ${found.seal ? "the newest part of " : ""}the record, so your browser cannot check it. That alone is no sign of cheating.`,
  detail: describeLateSeal(found),
});

/** The words and the colour hardly change while a new move is checked, since that is so after every move. */
function progress({ hasCaughtUp }: RoundResult): Omit<BadgeStatus, "note"> {
  const sealed = `The seal covers ${entries(provedSize.value)}.`;
  const waitingFor = unprovedShown.value + awaitedReceipts.value.length;
  if (!hasCaughtUp || hasOpenChecksOffScreen.value || waitingFor > 0) {
    return {
      tone: "waiting",
      words: "Game record OK so far",
      meaning:
        "Your browser has found nothing wrong, and is still comparing some of what you saw with the record. That is usual after a move.",
      detail: `${sealed} Something has not arrived yet, or is newer, or is still being checked. Anything with a dotted ring will be compared with the next seal.`,
    };
  }
  const detail = `${sealed} Each board, balance, token and move on the screen has been found in it.`;
  const meaning =
    "Your browser has compared the boards, moves and tokens that you see with the record, and they agree.";
  if (unprovableShown.value === 0) return { tone: "good", words: "Game record OK", meaning, detail };
  return {
    tone: "waiting",
    words: "Record partly checked",
    meaning: `${meaning} It cannot tell whether a long list is complete.`,
    detail: `${detail} A list or a past board that has a solid ring may leave something out.`,
  };
}

function underSeal(found: RoundResult): BadgeStatus {
  const { signers, isSealLate, at } = found;
  if (typeof signers === "string") {
    return {
      tone: "unsure",
      words: "Record not confirmed",
      note: "by the checkers you chose",
      meaning: "You chose outside checkers, and the record lacks the approval that you asked of them.",
      detail: `The seal does not meet your policy. ${signers}`,
    };
  }
  if (!signers) return isSealLate ? lateSeal(found) : CHECKING;

  const { validators, ofValidators, witnesses, signedAt } = signers;
  const ageMs = Date.now() - (signedAt === undefined ? at : signedAt * 1000);
  const signedBy = `${describeSigners(signers)}, ${age(ageMs)}`;
  if (isSealLate) return { ...lateSeal(found), signedBy };
  if (ofValidators > 0 && witnesses === 0 && ageMs > OLD_SEAL_MS) {
    return {
      tone: "unsure",
      words: "May be out of date",
      note: `last confirmed ${ago(ageMs)}`,
      meaning:
        "The checkers that you chose have not confirmed the record lately. They may be offline, or this may be an old copy of it.",
      signedBy,
    };
  }
  // A witness only sees that the log grows, and does not check the moves.
  const note =
    ofValidators > 0
      ? `confirmed by ${validators} of ${count(ofValidators, "checker")}`
      : "not independently checked";
  return { ...progress(found), note, signedBy };
}

function warning(words: string, meaning: string, tone: BadgeStatus["tone"] = "bad"): BadgeStatus {
  return { tone, words, note: "read the warning below", meaning: `${meaning} See the warning above.` };
}

function failedRound(error: unknown): BadgeStatus {
  const [words, note, meaning] =
    error instanceof ShorterLog
      ? [
          "Moves are missing",
          "this site may be catching up",
          "This site shows fewer moves than it did before. It may be catching up, or it may have lost them.",
        ]
      : [
          "Could not check",
          "trying again",
          "Your browser did not get the proofs that it needs from this site.",
        ];
  return { tone: "unsure", words, note, meaning, detail: messageOf(error) };
}

export function badgeStatus(): BadgeStatus {
  if (alarms.value.length > 0)
    return warning("This site failed a check", "This site gave your browser a false answer.");
  if (successor.value?.extendsSeen)
    return warning("Record has a new keeper", "Someone else may keep the record now.", "unsure");
  if (successor.value)
    return warning("Record has lost moves", "The record has a new keeper, and lacks moves that you saw.");
  if (ledgerReplaced.value)
    return warning("Record was replaced", "This is not the record that you saw here before.");
  if (isWrongKey.value)
    return warning("Not the record you chose", "This record is not signed with the key that you gave.");
  if (isOffline.value) {
    const meaning = "This site cannot be reached, so what you see may be out of date.";
    return { tone: "unsure", words: "Offline", note: "this may be out of date", meaning };
  }
  if (roundFailure.value) return failedRound(roundFailure.value.error);
  return lastRound.value ? underSeal(lastRound.value) : CHECKING;
}
