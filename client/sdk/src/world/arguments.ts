// Checks what a program passes in. JavaScript has no compiler to do it, and some mistakes would lose things.
import { factsOf } from "../ledger/calls.js";
import { isUsableAccount } from "../ledger/keys.js";
import type { Call, GameId } from "../ledger/types.js";
import { decodeText } from "../patterns/decode.js";
import { isHash, pastedHex, quote } from "../text.js";

const shown = (value: unknown) =>
  typeof value === "string"
    ? quote(value)
    : typeof value === "bigint"
      ? `${value.toString()}n`
      : String(value);

/** A text, or the bytes of a text file. */
export type Text = string | Uint8Array;

export function textOf(text: Text, what: string): string {
  if (text instanceof Uint8Array) return decodeText(text);
  if (typeof text === "string") return text.replaceAll("\ufeff", "");
  throw new TypeError(`${what} must be a string or a file’s bytes, and not ${shown(text)}.`);
}

/** A misspelt option would otherwise be ignored, even one that asks for a check. */
export function requireKnown<T extends object>(options: T, ...names: (keyof T & string)[]): T {
  if (typeof options !== "object")
    throw new TypeError(`The options are an object, and not ${shown(options)}.`);
  const unknown = Object.keys(options).find((name) => !(names as string[]).includes(name));
  if (unknown === undefined) return options;
  throw new TypeError(`There is no option ${quote(unknown)} here. The options are ${names.join(", ")}.`);
}

export function wholeNumber(value: unknown, what: string, least = 0): number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number;
  throw new TypeError(`${what} must be a whole number of at least ${least}, and not ${shown(value)}.`);
}

export const gameId = (game: unknown): GameId =>
  game === "infinite" ? game : wholeNumber(game, 'A game other than "infinite"');

/** An account or a public key, as it may have been pasted. */
export function hexKey(text: unknown, what = "An account"): string {
  const digits = typeof text === "string" ? pastedHex(text) : "";
  // A longer text is not shown, since it may be a wallet.
  const given = typeof text === "string" ? `${text.length} characters` : shown(text);
  if (!isHash(digits)) throw new TypeError(`${what} must be 64 hex digits, and not ${given}.`);
  return digits;
}

export function usableAccount(text: unknown): string {
  const account = hexKey(text);
  if (isUsableAccount(account)) return account;
  throw new TypeError(`No wallet can have the account ${account}, so one of its digits is wrong.`);
}

/** Returns a copy, which the caller cannot change while it is queued. The node checks the other fields. */
export function checkedCalls(calls: Call | Call[]): Call[] {
  return (JSON.parse(JSON.stringify([calls].flat())) as Call[]).map((call) => {
    factsOf(call); // It throws if there is no such call.
    return "to" in call ? { ...call, to: usableAccount(call.to) } : call;
  });
}
