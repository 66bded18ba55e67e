import { base64, hex } from "@scure/base";
import type { Checkpoint } from "./note.js";

/** A file that proves to others what the node signed. */
export interface EvidenceFile {
  name: string;
  text: string;
}

export const wrongAnswer = (question: string) =>
  new Violation(`The node was asked for ${question}, and answered with something else.`);

/** The node said something that cannot be true. Unlike a failed request, this is no accident. */
export class Violation extends Error {
  override name = "Violation";

  constructor(
    message: string,
    readonly evidence?: EvidenceFile,
  ) {
    super(message);
  }
}

export const FORK_FILE = "fork.evidence";
/** The two checkpoints in this file prove a conflict only when an audit compares them. */
export const ROLLBACK_FILE = "rollback.evidence";

/** The root of a checkpoint's first `size` entries, with its consistency proof. The whole log needs no proof. */
export type Prefix = Checkpoint & { path?: Uint8Array[] };

const textOf = ({ size, root, path = [], note }: Prefix) =>
  [
    `prefix ${size} ${base64.encode(hex.decode(root))}`,
    ...path.map((hash) => base64.encode(hash)),
    "",
    note,
  ].join("\n");

/** The key signed two histories. The evidence is in the format of docs/evidence.md, for `lifeledger verify`. */
export class Fork extends Violation {
  constructor(message: string, one: Prefix, other: Prefix) {
    const text = `lifeledger/1 evidence\nof two checkpoints\n\n${textOf(one)}\n${textOf(other)}`;
    super(message, { name: one.size === other.size ? FORK_FILE : ROLLBACK_FILE, text });
  }
}
