// A wallet file is a PKCS#8 key in PEM. If the key is not its account's first, an `account` line comes before it.
import { concatBytes } from "@noble/hashes/utils";
import { base64, hex } from "@scure/base";
import { orUndefined } from "../errors.js";
import { isUsableAccount, SigningKey } from "./keys.js";

/** The DER of a PKCS#8 Ed25519 key, up to its 32-byte seed. */
const PKCS8_PREFIX = "302e020100300506032b657004220420";
/** PKCS#8 version 1 or 2, in hex. Version 2 may add attributes and the public key. */
const PKCS8 = /^30(?:[0-7].|81..|82....)02010[01]300506032b657004220420(.{64})(?:(?:..)*2100(.{64})|.*)$/;
const PEM = /^([^]*?)-----BEGIN ([A-Z ]*PRIVATE KEY)-----([^-]*)-----END \2-----([^]*)$/;

const PUBLIC_KEY = "That is a public key, which cannot sign. Import the file that holds its private key.";

export function walletText({ seed, account, signer }: SigningKey): string {
  const der = concatBytes(hex.decode(PKCS8_PREFIX), seed);
  const pem = `-----BEGIN PRIVATE KEY-----\n${base64.encode(der)}\n-----END PRIVATE KEY-----\n`;
  return signer ? `account ${account}\n${pem}` : pem;
}

export function readWallet(text: string): SigningKey {
  const [, before = "", label, body = "", after = ""] = PEM.exec(text) ?? [];
  if (!label) {
    const isPublic = /-----BEGIN [A-Z ]*PUBLIC KEY|---- BEGIN SSH2 PUBLIC|^\s*ssh-\w+ AAAA/.test(text);
    throw new Error(isPublic ? PUBLIC_KEY : "That is not a wallet: it holds no PEM private key.");
  }
  if (label === "ENCRYPTED PRIVATE KEY") {
    throw new Error(
      "That key is encrypted. Decrypt it first: openssl pkey -in FILE -out wallet.pem. If the file starts with an account line, copy that line to the top of the new one.",
    );
  }
  if (label === "OPENSSH PRIVATE KEY") {
    throw new Error("That is an OpenSSH key, and a wallet is a PKCS#8 key. lifeledger keygen makes one.");
  }
  const key = keyOfPkcs8(body);
  const [above, below] = [accountLines(before), accountLines(after)];
  if ([...above, ...below].every((line) => line.includes(key.publicKey))) return key;
  if (below.length > 0) throw new Error("That wallet is damaged: its account line must come before the key.");
  if (above.length > 1) throw new Error("That wallet is damaged: it has more than one account line.");
  const [, account] = /^account (?:0x)?([0-9a-f]{64})$/.exec(above[0] ?? "") ?? [];
  if (!account) {
    throw new Error(
      "That wallet is damaged: its account line must be the word account and 64 hex digits. If the line is a comment, start it with #.",
    );
  }
  if (!isUsableAccount(account))
    throw new Error("That wallet is damaged: one of the digits on its account line is wrong.");
  return key.playingAs(account);
}

function keyOfPkcs8(body: string): SigningKey {
  const der = orUndefined(() => base64.decode(body.replace(/\s/g, "")));
  if (!der) throw new Error("That wallet is damaged: its base64 does not decode.");
  const [, seed, publicKey] = PKCS8.exec(hex.encode(der)) ?? [];
  if (!seed) throw new Error("That is not a wallet: it is not an Ed25519 key in PKCS#8 form.");
  const key = new SigningKey(hex.decode(seed));
  if (publicKey && publicKey !== key.publicKey)
    throw new Error("That wallet is damaged: its public key is not that of its private key.");
  return key;
}

const isMostlyHex = (text: string, least: number) =>
  text.length >= least && 4 * text.replace(/[^0-9a-f]/g, "").length >= 3 * text.length;

/** Damaged lines count too. Were one taken for a comment, the key would play as another account. */
function isAccountLine([first = "", ...rest]: string[]): boolean {
  if (first === "account") return rest.length === 0 || isMostlyHex(rest.join(""), 4);
  if (rest.length === 0) return isMostlyHex(first, 16);
  const isMisspelt = first.length >= 4 && first.replace(/[acount]/g, "").length <= 1;
  return rest.some((word, i) => isMostlyHex(word, 16) && (isMisspelt || rest[i - 1] === "account"));
}

/** Gives each as its words, with single spaces between them. A comment may start with `#`. */
const accountLines = (text: string) =>
  text
    .toLowerCase()
    .split(/[\r\n]/)
    .map((line) => line.replace(/#.*/, "").match(/[0-9a-z]+/g) ?? [])
    .filter(isAccountLine)
    .map((words) => words.join(" "));

/** Throws if the file is a key in DER, which would otherwise be called binary data. */
export function refuseDer(file: Uint8Array): void {
  const start = hex.encode(file.subarray(0, 24));
  if (/^30(..){1,3}300506032b6570/.test(start)) throw new Error(PUBLIC_KEY);
  // An Ed25519 key, or one that is encrypted with PBES2.
  if (/^30.*(06032b6570|06092a864886f70d01050d)/.test(start))
    throw new Error(
      "That key is in DER form. Convert it first: openssl pkey -inform DER -in FILE -out wallet.pem",
    );
}
