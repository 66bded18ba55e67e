// Inclusion proofs, and their `.tlog-proof` files.
import { base64, hex, utf8 } from "@scure/base";
import { number } from "../text.js";
import { leafHash, rootFromPath } from "./merkle.js";
import { fromBase64, openCheckpoint, type Checkpoint } from "./note.js";
import { Violation } from "./violation.js";

const PROOF = /^c2sp\.org\/tlog-proof@v1\n(?:extra \S*\n)?index (\d+)\n((?:\S+\n)*)\n([^]*)$/;

export interface Inclusion {
  index: number;
  text: string;
  path: Uint8Array[];
  checkpoint: Checkpoint;
}

export function requireIncluded({ index, text, path, checkpoint }: Inclusion): void {
  const isIndex = Number.isSafeInteger(index) && index >= 0;
  const root = isIndex && rootFromPath(leafHash(utf8.decode(text)), index, checkpoint.size, path);
  if (!root || hex.encode(root) !== checkpoint.root) {
    throw new Violation(`Entry ${number(index)}, as the node reported it, is not in the log that it signed.`);
  }
}

export const proofFile = ({ index, text, path, checkpoint }: Inclusion) =>
  [
    "c2sp.org/tlog-proof@v1",
    `extra ${base64.encode(utf8.decode(text))}`,
    `index ${index}`,
    ...path.map((hash) => base64.encode(hash)),
    "",
    checkpoint.note,
  ].join("\n");

/** Throws a violation unless the file proves this entry at this index. */
export async function openProof(file: string, index: number, text: string, key: string): Promise<Inclusion> {
  const [, provenIndex, hashes = "", note = ""] = PROOF.exec(file) ?? [];
  if (provenIndex !== String(index))
    throw new Violation(`The node gave no proof for entry ${number(index)}.`);
  const path = hashes
    .split("\n")
    .slice(0, -1)
    .map((line) => fromBase64(line) ?? new Uint8Array());
  const inclusion = { index, text, path, checkpoint: await openCheckpoint(note, key) };
  requireIncluded(inclusion);
  return inclusion;
}
