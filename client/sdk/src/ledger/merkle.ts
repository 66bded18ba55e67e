// RFC 6962 trees. Sizes reach 2^53, so nothing here uses JavaScript's 32-bit shifts.

import { sha256 } from "@noble/hashes/sha2";
import { concatBytes } from "@noble/hashes/utils";

export const leafHash = (entry: Uint8Array) => sha256(concatBytes(Uint8Array.of(0), entry));

export const nodeHash = (left: Uint8Array, right: Uint8Array) =>
  sha256(concatBytes(Uint8Array.of(1), left, right));

/** The largest power of two below `size`, which must be at least 2. */
export function splitPoint(size: number): number {
  let split = 1;
  while (split * 2 < size) split *= 2;
  return split;
}

/** The root that an inclusion proof leads to. Undefined if the path has the wrong length. */
export function rootFromPath(
  leaf: Uint8Array,
  index: number,
  size: number,
  path: Uint8Array[],
): Uint8Array | undefined {
  const sibling = path.at(-1);
  if (index >= size) return undefined;
  if (size === 1) return sibling ? undefined : leaf;
  if (!sibling) return undefined;

  const split = splitPoint(size);
  if (index < split) {
    const left = rootFromPath(leaf, index, split, path.slice(0, -1));
    return left && nodeHash(left, sibling);
  }
  const right = rootFromPath(leaf, index - split, size - split, path.slice(0, -1));
  return right && nodeHash(sibling, right);
}

/** The two roots that a consistency proof leads to: of the first `prefix` leaves, and of all `size` leaves. */
export function rootsFromConsistency(
  prefixRoot: Uint8Array | undefined,
  prefix: number,
  size: number,
  path: Uint8Array[],
): [ofPrefix: Uint8Array, ofAll: Uint8Array] | undefined {
  // If this subtree is the whole prefix, the proof omits its root. Otherwise its root is the proof's first hash.
  if (prefix === size) {
    const [root, ...more] = prefixRoot ? [prefixRoot, ...path] : path;
    return root && more.length === 0 ? [root, root] : undefined;
  }
  const [sibling, split] = [path.at(-1), splitPoint(size)];
  if (!sibling) return undefined;
  if (prefix <= split) {
    const left = rootsFromConsistency(prefixRoot, prefix, split, path.slice(0, -1));
    return left && [left[0], nodeHash(left[1], sibling)];
  }
  const right = rootsFromConsistency(undefined, prefix - split, size - split, path.slice(0, -1));
  return right && [nodeHash(sibling, right[0]), nodeHash(sibling, right[1])];
}
