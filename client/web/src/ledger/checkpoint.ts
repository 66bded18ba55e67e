import { hex } from "@scure/base";
import { parseWhole } from "../text";
import { fromBase64, parseLogKey, parseNote, requireSigned } from "./note";
import { Violation } from "./violation";

export interface Checkpoint {
  size: number;
  /** In hex. */
  root: string;
  /** The signed note, verbatim. */
  note: string;
}

/** Throws a violation unless the key signed it. */
export async function openCheckpoint(note: string, verifierKey: string): Promise<Checkpoint> {
  const [key, parsed] = [parseLogKey(verifierKey), parseNote(note, "The checkpoint")];
  await requireSigned(parsed, key, "The checkpoint");
  const [origin, sizeLine = "", rootLine = ""] = parsed.text.split("\n");
  const [size, root] = [parseWhole(sizeLine), fromBase64(rootLine)];
  if (origin !== key.name || !size || root?.length !== 32) {
    throw new Violation("The checkpoint does not give this ledger's origin, a size and a root.");
  }
  return { size, root: hex.encode(root), note };
}
