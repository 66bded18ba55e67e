const NUMBERS = new Intl.NumberFormat("en-US");

export const number = (n: number) => NUMBERS.format(n);

export const count = (n: number, one: string, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Replaces what could control a terminal. */
export const printable = (text: unknown) => String(text).replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd");

/** Quotes the start of an untrusted text, for a message. */
export const quote = (text: string) => `“${printable(text.slice(0, 40))}${text.length > 40 ? "…" : ""}”`;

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

export const shortKey = (key: string) => key.slice(0, 8);

export const entries = (size: number) => count(size, "entry", "entries");

export const gameName = (game: "infinite" | number) => (game === "infinite" ? "Infinite" : `Game ${game}`);
