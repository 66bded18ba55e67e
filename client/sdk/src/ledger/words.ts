// A key as 24 words: the English BIP-39 encoding of its seed.
import { entropyToMnemonic, mnemonicToEntropy } from "@scure/bip39";
import { wordlist } from "@scure/bip39/wordlists/english";
import { orUndefined } from "../errors.js";
import { count, isHash, quote } from "../text.js";
import { isUsableAccount, SigningKey } from "./keys.js";

const WORD_COUNT = 24;
/** A longer text may be several words that ran together, which a message must not show. */
const LONGEST_QUOTE = 12;
/** No word or number is this long. */
const ACCOUNT = /(?<![0-9a-z])(?:0x)?(?=[a-z]*\d)([0-9a-z]{16,})/g;
/** The groups of digits after the label: 64 digits if they end there, since a word such as "face" may follow. */
const GROUPS = /(?<=account[\s:=]+)(?:0x)?(?:(?:[0-9a-f][\s-]*){63}|(?:[0-9a-f][\s-]*){31,})[0-9a-f]\b/g;
const WORD_LABEL = /\bword[ \t#]*(?=\d)/g;

export const wordsOf = ({ seed }: SigningKey) => entropyToMnemonic(seed, wordlist).split(" ");

/** The first four letters identify a word, so some backups keep no more. */
export const wordFor = (written: string) =>
  wordlist.find((word) => word === written || word.slice(0, 4) === written);

/** Reads the words as people write them down. The key plays as the account among them, if there is one. */
export function readWords(written: string): SigningKey {
  if (written.includes("-----BEGIN"))
    throw new Error("That is a key file, and not words. Import it as a wallet.");
  const text = written
    .normalize("NFKC")
    .toLowerCase()
    .replace(GROUPS, (groups) => groups.replace(/[\s-]/g, ""));
  const [found, another] = [...text.matchAll(ACCOUNT)];
  const account = found?.[1];
  if (another) throw new Error("There is more than one account among the words.");
  if (account !== undefined && !isHash(account))
    throw new Error("The account that goes with the words must be 64 hex digits.");
  if (account !== undefined && !isUsableAccount(account))
    throw new Error("No account has those 64 digits, so one of them is wrong.");
  return new SigningKey(seedOf(tokensOf(found ? withoutAccount(text, found) : text)), account);
}

/** "Account" is in the word list too. It is a label if it starts the account's line, or is one word too many. */
function withoutAccount(text: string, found: RegExpExecArray): string {
  const [before, after] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
  const isLabelled =
    /(^|\n)[ \t]*account[ \t:]*$/.test(before) || tokensOf(`${before} ${after}`).length > WORD_COUNT;
  return `${isLabelled ? before.replace(/account\W*$/, "") : before} ${after}`;
}

interface Token {
  word: string;
  n?: number;
}

/** "Word" is in the list too. It is a label if it stands before most of the numbers. */
function tokensOf(text: string): Token[] {
  const hasLabels = (text.match(WORD_LABEL) ?? []).length > WORD_COUNT / 2;
  const tokens = (hasLabels ? text.replace(WORD_LABEL, "") : text).matchAll(
    /(?:(\d+)[^\p{L}\d]*)?(\p{L}+)/gu,
  );
  return Array.from(tokens, ([, n, word = ""]) => ({ word, n: n === undefined ? undefined : Number(n) }));
}

/** If each word has a number of its own, the numbers give the order, so that columns can be read across. */
function seedOf(tokens: Token[]): Uint8Array {
  const numbers = new Set(tokens.flatMap(({ n }) => n ?? []));
  const isNumbered = numbers.size === tokens.length;
  if (isNumbered) tokens.sort((a, b) => Number(a.n) - Number(b.n));
  const words = tokens.map(({ word, n }, i) => {
    const listed = wordFor(word);
    if (listed) return listed;
    const quoted = quote(word.slice(0, LONGEST_QUOTE));
    throw new Error(`Word ${isNumbered ? Number(n) : i + 1}, ${quoted}, is not in the word list.`);
  });

  let absent = 1;
  while (numbers.has(absent)) absent++;
  const gap = numbers.size > WORD_COUNT / 2 && absent <= WORD_COUNT ? ` None has the number ${absent}.` : "";
  if (words.length !== WORD_COUNT)
    throw new Error(`A backup has ${WORD_COUNT} words, and this has ${count(words.length, "word")}.${gap}`);
  const seed = orUndefined(() => mnemonicToEntropy(words.join(" "), wordlist));
  if (!seed) throw new Error(`The words fail their checksum: one is wrong, or they are out of order.${gap}`);
  return seed;
}
