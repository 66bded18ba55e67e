// Pure JavaScript throughout: `crypto.subtle` does not exist on a page served over plain HTTP.

import * as ed25519 from "@noble/ed25519";
import { sha512 } from "@noble/hashes/sha2";
import { concatBytes, randomBytes } from "@noble/hashes/utils";
import { hex, utf8 } from "@scure/base";
import { orUndefined } from "../errors.js";

ed25519.etc.sha512Sync = (...parts) => sha512(concatBytes(...parts));

/** A private key, and the account that it plays as. That is the key's own unless another is given. */
export class SigningKey {
  readonly publicKey: string;
  readonly account: string;
  readonly #seed: Uint8Array;

  constructor(seed: Uint8Array = randomBytes(32), account?: string) {
    this.#seed = seed;
    this.publicKey = hex.encode(ed25519.getPublicKey(seed));
    this.account = account ?? this.publicKey;
  }

  get seed(): Uint8Array {
    return this.#seed;
  }

  /** The `signer` of what it signs. An account's first key has none. */
  get signer(): string | undefined {
    return this.publicKey === this.account ? undefined : this.publicKey;
  }

  playingAs(account: string): SigningKey {
    return new SigningKey(this.#seed, account);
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
