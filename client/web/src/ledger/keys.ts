// Pure JavaScript throughout: `crypto.subtle` does not exist on a page served over plain HTTP.

import * as ed25519 from "@noble/ed25519";
import { sha512 } from "@noble/hashes/sha2";
import { concatBytes } from "@noble/hashes/utils";
import { base64, hex, utf8 } from "@scure/base";
import { orUndefined } from "../errors";

ed25519.etc.sha512Sync = (...parts) => sha512(concatBytes(...parts));

/** The DER of a PKCS#8 Ed25519 key, up to its 32-byte seed. */
const PKCS8_PREFIX = "302e020100300506032b657004220420";
/** PKCS#8 version 1 or 2, in hex. Version 2 may add attributes and the public key. */
const PKCS8 = /^30(?:[0-7].|81..|82....)02010[01]300506032b657004220420(.{64})(?:(?:..)*2100(.{64})|.*)$/;

export class SigningKey {
  readonly account: string;
  readonly #seed: Uint8Array;

  constructor(seed: Uint8Array = crypto.getRandomValues(new Uint8Array(32))) {
    this.#seed = seed;
    this.account = hex.encode(ed25519.getPublicKey(seed));
  }

  static fromPem(pem: string): SigningKey {
    const [, label, body = ""] =
      /-----BEGIN ([A-Z ]*PRIVATE KEY)-----([^-]*)-----END \1-----/.exec(pem) ?? [];
    if (!label) throw new Error("That is not a wallet: it holds no PEM private key.");
    if (label === "ENCRYPTED PRIVATE KEY") {
      throw new Error("That key is encrypted. Decrypt it first: openssl pkey -in FILE -out wallet.pem");
    }
    const der = orUndefined(() => base64.decode(body.replace(/\s/g, "")));
    if (!der) throw new Error("That wallet is damaged: its base64 does not decode.");
    const [, seed, publicKey] = PKCS8.exec(hex.encode(der)) ?? [];
    if (!seed) throw new Error("That is not a wallet: it is not an Ed25519 key in PKCS#8 form.");
    const key = new SigningKey(hex.decode(seed));
    if (publicKey && publicKey !== key.account)
      throw new Error("That wallet is damaged: its public key is not that of its private key.");
    return key;
  }

  toPem(): string {
    const der = concatBytes(hex.decode(PKCS8_PREFIX), this.#seed);
    return `-----BEGIN PRIVATE KEY-----\n${base64.encode(der)}\n-----END PRIVATE KEY-----\n`;
  }

  sign(text: string): Uint8Array {
    return ed25519.sign(utf8.decode(text), this.#seed);
  }
}

/** Whether a wallet can have this account. About one mistyped account in 16 still passes. */
export function isUsableAccount(account: string): boolean {
  const point = orUndefined(() => ed25519.Point.fromHex(account)); // It may not be on the curve.
  return point !== undefined && !point.isSmallOrder() && point.isTorsionFree();
}

const littleEndian = (bytes: Uint8Array) => BigInt(`0x0${hex.encode(bytes.slice().reverse())}`);

/** Accepts the same signatures as libsodium. The library's own `verify` multiplies by the cofactor, and accepts more. */
export function isSigned(text: string, signature: Uint8Array, publicKey: Uint8Array): boolean {
  const { Point, CURVE } = ed25519;
  const [commitment, response] = [signature.slice(0, 32), littleEndian(signature.slice(32, 64))];
  if (signature.length !== 64 || response >= CURVE.n) return false;
  try {
    const [A, R] = [Point.fromBytes(publicKey), Point.fromBytes(commitment)];
    if (A.isSmallOrder() || R.isSmallOrder()) return false;
    const challenge = littleEndian(sha512(concatBytes(commitment, publicKey, utf8.decode(text)))) % CURVE.n;
    return Point.BASE.multiply(response, false).equals(R.add(A.multiply(challenge, false)));
  } catch {
    return false; // A point is not on the curve, or its encoding is not canonical.
  }
}
