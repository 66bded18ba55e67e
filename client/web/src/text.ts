import type { Game } from "@sdk/ledger/types";
import { count, number } from "@sdk/text";

export * from "@sdk/text";
export { messageOf } from "./messages";

export const SIGNER_NOTE = "Only a replay of the log shows that a signer was one of the sender’s keys.";

/** For comparing a key or an account on two screens. It has 80 bits, too many for anyone to make a look-alike. */
export const codeOf = (key: string) => key.slice(0, 20).replace(/.{4}(?!$)/g, "$& ");

/** Reads a whole number as people type it, such as "1,000" or "1 000". "1,00" and "1.000" could be fractions. */
export function parseCount(text: string): number | undefined {
  const typed = text.normalize("NFKC").trim();
  if (!/^(\d+|[1-9]\d{0,2}([, ])\d{3}(\2\d{3})*)$/.test(typed)) return undefined;
  const value = Number(typed.replace(/\D/g, ""));
  return Number.isSafeInteger(value) ? value : undefined;
}

export const generations = (n: number) => count(n, "generation");

export const dateOf = (time: number) =>
  time > 8.64e15
    ? "the far future"
    : new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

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
