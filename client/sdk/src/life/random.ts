// Anyone who could guess a start could claim it first, so starts never come from `Math.random` or from a seed.
import { randomBytes } from "@noble/hashes/utils";

const WORDS_AT_ONCE = 4096;

let words: Uint32Array = new Uint32Array(0);
let used = 0;

export function randomWord(): number {
  if (used === words.length) {
    words = new Uint32Array(randomBytes(4 * WORDS_AT_ONCE).slice().buffer);
    used = 0;
  }
  return words[used++] ?? 0;
}

/** At least 0, and less than 1. */
export const randomShare = () => randomWord() / 2 ** 32;

export const randomBelow = (bound: number) => Math.floor(randomShare() * bound);
