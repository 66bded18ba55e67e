// Signed checkpoints, as docs/log-formats.md sets them out.

import { sha256 } from "@noble/hashes/sha2";
import { concatBytes } from "@noble/hashes/utils";
import { base64, hex, utf8 } from "@scure/base";
import { parseWhole } from "../text";
import { isSigned } from "./keys";
import { Violation } from "./violation";

export interface Checkpoint {
  size: number;
  /** In hex. */
  root: string;
  /** The signed note, verbatim. */
  note: string;
}

export function decodeBase64(text: string, what: string): Uint8Array {
  try {
    return base64.decode(text);
  } catch {
    throw new Violation(`${what} is not valid base64.`);
  }
}

function parseVerifierKey(text: string) {
  const [, name = "", id = "", encoded = ""] = /^([^+\s]+)\+([0-9a-f]{8})\+(\S+)$/.exec(text) ?? [];
  const key = decodeBase64(encoded, "The ledger's key");
  const expectedId = hex.encode(sha256(concatBytes(utf8.decode(`${name}\n`), key)).slice(0, 4));
  if (key.length !== 33 || key[0] !== 1 || id !== expectedId) {
    throw new Violation("The ledger's key is not a valid verifier key.");
  }
  return { name, id, publicKey: key.slice(1) };
}

/** An heir may have neither in common with an earlier key. */
export function shareNameOrKey(one: string, other: string): boolean {
  const [a, b] = [parseVerifierKey(one), parseVerifierKey(other)];
  return a.name === b.name || hex.encode(a.publicKey) === hex.encode(b.publicKey);
}

/** Throws a violation unless the key signed the note. Witnesses' signatures are passed over. */
export function openCheckpoint(note: string, verifierKey: string): Checkpoint {
  const key = parseVerifierKey(verifierKey);
  const split = note.lastIndexOf("\n\n");
  if (split < 0 || !note.endsWith("\n")) throw new Violation("The checkpoint is not a signed note.");
  const text = note.slice(0, split + 1);

  const signatures = note
    .slice(split + 2, -1)
    .split("\n")
    .flatMap((line) => {
      const [, name, encoded = ""] = /^— (\S+) (\S+)$/.exec(line) ?? [];
      if (!name) throw new Violation("The checkpoint has a malformed signature line.");
      const bytes = decodeBase64(encoded, "The checkpoint's signature");
      return name === key.name && hex.encode(bytes.slice(0, 4)) === key.id ? [bytes.slice(4)] : [];
    });
  if (signatures.length === 0 || !signatures.every((signature) => isSigned(text, signature, key.publicKey))) {
    throw new Violation("The checkpoint is not signed by the ledger's key.");
  }

  const [origin, sizeLine = "", rootLine = ""] = text.split("\n");
  const size = parseWhole(sizeLine);
  const root = decodeBase64(rootLine, "The checkpoint's root");
  if (origin !== key.name || !size || root.length !== 32) {
    throw new Violation("The checkpoint does not give this ledger's origin, a size and a root.");
  }
  return { size, root: hex.encode(root), note };
}
