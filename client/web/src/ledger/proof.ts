import { hex, utf8 } from "@scure/base";
import { number } from "../text";
import { decodeBase64, openCheckpoint, type Checkpoint } from "./checkpoint";
import { leafHash, rootFromPath } from "./merkle";
import { Violation } from "./violation";

const PROOF = /^c2sp\.org\/tlog-proof@v1\n(?:extra \S*\n)?index (\d+)\n((?:\S+\n)*)\n([^]*)$/;

/** Checks that a `.tlog-proof` puts this very entry at this index, and gives the checkpoint it rests on. */
export function checkProof(file: string, index: number, entry: string, verifierKey: string): Checkpoint {
  const [, provenIndex, hashes = "", note = ""] = PROOF.exec(file) ?? [];
  if (provenIndex !== String(index))
    throw new Violation(`The node gave no proof for entry ${number(index)}.`);

  const checkpoint = openCheckpoint(note, verifierKey);
  const path = hashes
    .split("\n")
    .slice(0, -1)
    .map((line) => decodeBase64(line, "A hash in the proof"));
  const root = rootFromPath(leafHash(utf8.decode(entry)), index, checkpoint.size, path);
  if (!root || hex.encode(root) !== checkpoint.root) {
    throw new Violation(`Entry ${number(index)}, as the node reported it, is not in the log that it signed.`);
  }
  return checkpoint;
}
