// The names of whatever is on the screen. They are the node's word, and in no log, so they are asked for again.

import { signal } from "@preact/signals";
import { api } from "../ledger/api";
import { faultInName, signNaming } from "../ledger/naming";
import { ledger, nodeTime } from "./connection";
import { sleep, throttled } from "./timing";
import { signingKey } from "./wallet";

/** An account, or a Creator game's number. */
export type Subject = string | number;

const NAMES_PER_LOOKUP = 50;
const REFRESH_MS = 20_000;

const known = signal(new Map<string, string>());
/** Since the last refresh. */
const shown = new Set<string>();
const wanted = new Set<string>();

function learn(subjects: string[], names: unknown[]): void {
  const fit = (name: unknown) => (typeof name === "string" && !faultInName(name) ? name : "");
  known.value = new Map([...known.value, ...subjects.map((subject, i) => [subject, fit(names[i])] as const)]);
}

const lookUp = throttled(500, async () => {
  await sleep(0); // The rest of the page asks meanwhile.
  while (wanted.size > 0) {
    const subjects = [...wanted].slice(0, NAMES_PER_LOOKUP);
    for (const subject of subjects) wanted.delete(subject);
    const names = await api.names(subjects).catch(() => undefined);
    if (names) learn(subjects, names);
  }
});

function want(subject: string): void {
  wanted.add(subject);
  lookUp();
}

/** Empty while none is known. A component that calls this is drawn again when that changes. */
export function nameOf(subject: Subject): string {
  const key = String(subject);
  if (key && !shown.has(key)) want(key);
  shown.add(key);
  return known.value.get(key) ?? "";
}

export function refreshNames(): void {
  setInterval(() => {
    if (document.hidden) return;
    const kept = [...known.value].filter(([subject]) => shown.has(subject));
    shown.clear();
    known.value = new Map(kept);
  }, REFRESH_MS);
}

/** Names the player's account, or a game of theirs. An empty name removes the one that it has. */
export async function giveName(name: string, game?: number): Promise<void> {
  const fault = ledger.value ? faultInName(name) : "The node cannot be reached.";
  if (fault) throw new Error(fault);
  const key = signingKey();
  await api.name(signNaming(key, { ledger: ledger.value?.id ?? "", game, time: nodeTime(), name }));
  const subject = String(game ?? key.account);
  learn([subject], [name]);
  want(subject); // A lookup that is under way would bring back the old one.
}
