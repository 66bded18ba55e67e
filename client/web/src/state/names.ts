// Names are not in the log, so they are polled.
import { liveKey } from "@sdk/ledger/account-keys";
import { isRefusal } from "@sdk/ledger/http";
import type { SigningKey } from "@sdk/ledger/keys";
import { problemWithName } from "@sdk/ledger/naming";
import { sendName } from "@sdk/session/names";
import { api } from "../api";
import { REFUSAL_MESSAGES } from "../messages";
import { knownLedger, nodeTime } from "./connection";
import { readAgain, useRead } from "./reads";
import { session } from "./session";
import { sleep } from "./timing";
import { signingKey } from "./wallet";

/** An account, or a Creator game's number. */
export type Subject = string | number;

const NAMES_PER_LOOKUP = 50;
const REFRESH_MS = 20_000;
/** How long to wait for other names on the page, so that one request gets them all. */
const GATHER_MS = 30;

let gathering: { subjects: string[]; names: Promise<unknown[]> } | undefined;

async function lookUp(subject: string): Promise<string> {
  if (!gathering || gathering.subjects.length === NAMES_PER_LOOKUP) {
    const subjects: string[] = [];
    const names = sleep(GATHER_MS).then(async () => {
      if (gathering?.subjects === subjects) gathering = undefined;
      return (await api.names(subjects).load()).names;
    });
    gathering = { subjects, names };
  }
  const position = gathering.subjects.push(subject) - 1;
  const name = (await gathering.names)[position];
  return typeof name === "string" && !problemWithName(name) ? name : "";
}

const keyOf = (subject: Subject) => `name ${subject}`;

/** For a name that is known to have changed, or may have. */
export const refreshName = (subject: Subject) => void readAgain(keyOf(subject));

/** Empty while none is known. */
export function useName(subject: Subject): string {
  const resource = { key: keyOf(subject), load: () => lookUp(String(subject)) };
  return useRead(subject === "" ? undefined : resource, { repeatMs: () => REFRESH_MS }).value ?? "";
}

async function requireMayName({ account, publicKey }: SigningKey): Promise<void> {
  const own = liveKey(await api.keys(account).load(), publicKey, nodeTime());
  if (!own) throw new Error(REFUSAL_MESSAGES.bad_signer);
  if (own.role === "play") throw new Error("This browser has a play key, which cannot give names.");
}

/** Names the player's account, or a game of theirs. An empty name removes the one that it has. */
export async function giveName(name: string, game?: number): Promise<void> {
  const { id } = await knownLedger();
  const key = signingKey();
  await sendName(session, key, { ledger: id, game, name }).catch(async (error: unknown) => {
    if (isRefusal(error, "forbidden")) await requireMayName(key);
    throw error;
  });
  refreshName(game ?? key.account);
}
