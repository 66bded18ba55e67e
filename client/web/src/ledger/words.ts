// A key as 24 words: the English BIP-39 encoding of its seed.
import { entropyToMnemonic, mnemonicToEntropy } from "@scure/bip39";
import { wordlist } from "@scure/bip39/wordlists/english";
import { orUndefined } from "../errors";
import { count, quote } from "../text";
import { SigningKey } from "./keys";

const WORD_COUNT = 24;
/** No word or number is this long. */
const ACCOUNT = /(?<![0-9a-z])(?:0x)?(?=[a-z]*\d)([0-9a-z]{16,})/g;

export const wordsOf = ({ seed }: SigningKey) => entropyToMnemonic(seed, wordlist).split(" ");

/** Reads the words as people write them down. The key plays as the account among them, if there is one. */
export function readWords(written: string): SigningKey {
  const text = written.normalize("NFKC").toLowerCase();
  const [found, another] = [...text.matchAll(ACCOUNT)];
  const account = found?.[1];
  if (another) throw new Error("There is more than one account among the words.");
  if (account !== undefined && !/^[0-9a-f]{64}$/.test(account))
    throw new Error("The account that goes with the words must be 64 hex digits.");

  const words = inOrder(found ? withoutAccount(text, found) : text);
  const wrong = words.findIndex((word) => !wordlist.includes(word));
  if (wrong >= 0)
    throw new Error(`Word ${wrong + 1}, ${quote(words[wrong] ?? "")}, is not in the word list.`);
  if (words.length !== WORD_COUNT)
    throw new Error(`A backup has ${WORD_COUNT} words, and this has ${count(words.length, "word")}.`);
  const seed = orUndefined(() => mnemonicToEntropy(words.join(" "), wordlist));
  if (!seed) throw new Error("The words fail their checksum: one is wrong, or they are out of order.");
  return new SigningKey(seed, account);
}

/** "Account" is in the word list too. It is a label if it starts the account's line, or is one word too many. */
function withoutAccount(text: string, found: RegExpExecArray): string {
  const [before, after] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
  const isLabelled =
    /(^|\n)[ \t]*account[ \t:]*$/.test(before) || tokensOf(`${before} ${after}`).length > WORD_COUNT;
  return `${isLabelled ? before.replace(/account\W*$/, "") : before} ${after}`;
}

const tokensOf = (text: string) => [...text.matchAll(/(?:(\d+)[^\p{L}\d]*)?(\p{L}+)/gu)];

/** If every word has a number, the numbers give the order, so that columns can be read across. */
function inOrder(text: string): string[] {
  const tokens = tokensOf(text).map(([, n, word = ""]) => ({ n: Number(n), word }));
  if (tokens.length === WORD_COUNT && tokens.every(({ n }) => !Number.isNaN(n))) {
    const missing = tokens.findIndex((_, i) => !tokens.some(({ n }) => n === i + 1));
    if (missing >= 0) throw new Error(`The words are numbered, but none has the number ${missing + 1}.`);
    tokens.sort((a, b) => a.n - b.n);
  }
  return tokens.map(({ word }) => word);
}
