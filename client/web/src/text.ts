import type { Game } from "./ledger/types";

const NUMBERS = new Intl.NumberFormat("en-US");

export const number = (n: number) => NUMBERS.format(n);

export const count = (n: number, one: string, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Quotes the start of an untrusted text, for a message. */
export const quote = (text: string) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

/** Reads a number as the protocol writes it: digits only, and exact as a double. */
export function parseWhole(text: string): number | undefined {
  return /^(0|[1-9]\d*)$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : undefined;
}

export const isHash = (text: string) => /^[0-9a-f]{64}$/.test(text);

/** An account or a hash, in lower case, without `0x` or any white space. */
export const pastedHex = (text: string) =>
  text
    .replace(/[\s\u200b]/g, "")
    .toLowerCase()
    .replace(/^0x/, "");

export const SIGNER_NOTE = "Only a replay of the log shows that a signer was one of the sender’s keys.";

export const shortKey = (key: string) => key.slice(0, 8);

/** For comparing a key or an account on two screens. It has 80 bits, too many for anyone to make a look-alike. */
export const codeOf = (key: string) => key.slice(0, 20).replace(/.{4}(?!$)/g, "$& ");

export const dateOf = (time: number) =>
  time > 8.64e15
    ? "the far future"
    : new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const entries = (size: number) => count(size, "entry", "entries");

export const gameName = (game: "infinite" | number) => (game === "infinite" ? "Infinite" : `Game ${game}`);

export function ago(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return `${number(Math.floor(minutes / (24 * 60)))} days ago`;
}

/** A game's score in a few words. */
export function scoreOf({ fate }: Game): string {
  if (!fate) return "Not scored yet";
  if (fate.lifespan === null) return `Still changing after ${count(fate.max_steps, "generation")}`;
  return `Lifespan ${number(fate.lifespan)} · period ${number(fate.period ?? 1)}`;
}
