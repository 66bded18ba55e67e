// Anyone who could guess a start could claim it first, so starts never come from `Math.random` or from a seed.

const words = new Uint32Array(4096);
let used = words.length;

export function randomWord(): number {
  if (used === words.length) {
    crypto.getRandomValues(words);
    used = 0;
  }
  return words[used++] ?? 0;
}

/** At least 0, and less than 1. */
export const randomShare = () => randomWord() / 2 ** 32;

export const randomBelow = (bound: number) => Math.floor(randomShare() * bound);
