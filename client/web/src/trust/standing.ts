// All that the browser has found, in the few words of the badge and the few sentences behind it.
import { signal } from "@preact/signals";
import type { Backing } from "../ledger/policy";
import { isLost } from "../state/connection";
import { ago, count, entries, messageOf, number } from "../text";
import { alarms } from "./alarms";
import { hasLooseEnds, provedSize } from "./docket";
import { Shorter } from "./history";
import { successor, isWrongKey, ledgerReplaced } from "./identity";
import { awaitedReceipts } from "./receipts";
import { doubt, findings, type Findings } from "./verifier";

/** Validators sign a quiet world's seal again each minute. */
const OLD_SEAL_MS = 5 * 60_000;

/** How many things on the screen are marked as not proved, or have not arrived. */
export const unprovedShown = signal(0);
/** How many are marked as only the node's word. */
export const unprovableShown = signal(0);

export interface Standing {
  tone: "good" | "waiting" | "unsure" | "bad";
  words: string;
  /** On whose word, and since when. */
  basis?: string;
  meaning: string;
}

function whoseWord({ validators, ofValidators, witnesses }: Backing): string {
  const seenBy = witnesses > 0 ? ` + ${count(witnesses, "witness", "witnesses")}` : "";
  return ofValidators > 0
    ? `${validators} of ${count(ofValidators, "validator")}${seenBy}`
    : `operator’s word${seenBy || " alone"}`;
}

function age(milliseconds: number): string {
  if (milliseconds < -OLD_SEAL_MS) return "dated ahead of your clock";
  return milliseconds >= 5000 && milliseconds < 60_000
    ? `${Math.floor(milliseconds / 1000)} s ago`
    : ago(milliseconds);
}

export function lateSeal({ checkpoint, seal }: Findings): string {
  return seal
    ? `The node’s seal has stayed behind: it covers ${number(seal.checkpoint.size)} of ${entries(checkpoint.size)}. Whatever is newer is only the node’s word.`
    : "The node has published no seal, so all that it shows is only its word.";
}

function underSeal(found: Findings): Standing {
  const { backing, isSealLate, hasCaughtUp, at } = found;
  if (typeof backing === "string")
    return {
      tone: "unsure",
      words: "Policy not met",
      meaning: `The seal does not meet your policy. ${backing}`,
    };
  if (!backing) return isSealLate ? { tone: "unsure", words: "No seal", meaning: lateSeal(found) } : CHECKING;

  const ageMs = Date.now() - (backing.signedAt === undefined ? at : backing.signedAt * 1000);
  const basis = `${whoseWord(backing)}, ${age(ageMs)}`;
  if (isSealLate) return { tone: "unsure", words: "Seal is behind", basis, meaning: lateSeal(found) };
  if (backing.ofValidators > 0 && backing.witnesses === 0 && ageMs > OLD_SEAL_MS) {
    const meaning =
      "Your validators have not signed lately. They may be away, or this may be an old copy of the world.";
    return { tone: "unsure", words: "Seal is old", basis, meaning };
  }
  const sealed = `The seal covers ${entries(provedSize.value)}.`;
  if (!hasCaughtUp || hasLooseEnds.value || unprovedShown.value + awaitedReceipts.value.length > 0) {
    const meaning = `${sealed} Something has not arrived yet, or is newer, or is still being checked. What has a dotted ring will be compared with the next seal.`;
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

const CHECKING: Standing = { tone: "waiting", words: "Checking…", meaning: "Nothing has been proved yet." };

export function standing(): Standing {
  const bad = (words: string): Standing => ({ tone: "bad", words, meaning: "See the warning above." });
  if (alarms.value.length > 0) return bad("Check failed");
  if (successor.value) return successor.value.extendsSeen ? { ...bad("New key"), tone: "unsure" } : bad("Diverged");
  if (ledgerReplaced.value) return bad("Another ledger");
  if (isWrongKey.value) return bad("Wrong key");
  if (isLost.value)
    return {
      tone: "unsure",
      words: "Offline",
      meaning: "The node cannot be reached, so this may be out of date.",
    };
  if (doubt.value) {
    const { error } = doubt.value;
    return {
      tone: "unsure",
      words: error instanceof Shorter ? "Log is shorter" : "Unchecked",
      meaning: messageOf(error),
    };
  }
  return findings.value ? underSeal(findings.value) : CHECKING;
}
