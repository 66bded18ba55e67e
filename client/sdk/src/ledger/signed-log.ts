import { hex } from "@scure/base";
import { entries, number } from "../text.js";
import { Refusal } from "./http.js";
import { rootsFromConsistency } from "./merkle.js";
import { openCheckpoint, type Checkpoint } from "./note.js";
import { requireIncluded, type Inclusion } from "./proof.js";
import { openSeal, provedRecord, type Seal } from "./seal.js";
import type { Problem, Proofs } from "./types.js";
import { Fork, Violation, wrongAnswer, type Prefix } from "./violation.js";

export interface Questions {
  /** Each is an index, or `game:generation` for the entry that made it. */
  entries?: string[];
  records?: string[];
  prefixes?: number[];
  /** A route whose reply comes along, with the proofs of the entries in it. */
  read?: string;
  signal?: AbortSignal;
}

const hashesOf = (path: string[]) => path.map((hash) => hex.decode(hash));

/** A reply of `/v1/proofs`. Each method but `body` checks what it returns against a signature, or throws a violation. */
export class SignedLog {
  private constructor(
    readonly checkpoint: Checkpoint,
    private readonly asked: Questions,
    private readonly reply: Proofs,
    private readonly key: string,
  ) {}

  static async open(asked: Questions, reply: Proofs, key: string): Promise<SignedLog> {
    return new SignedLog(await openCheckpoint(reply.checkpoint, key), asked, reply, key);
  }

  /** Whether proofs are missing. A node may leave some long entries for later, and proves no record without a seal. */
  get isWithholding(): boolean {
    const { asked, reply } = this;
    return (
      (Boolean(asked.entries?.length) && reply.entries.length === 0) ||
      (reply.seal !== null && reply.records.length < (asked.records?.length ?? 0))
    );
  }

  /** The reply to `read`, which is not checked. */
  get body(): unknown {
    const answer = this.reply.replies?.[this.asked.read ?? ""];
    if (!answer) throw wrongAnswer(String(this.asked.read));
    if (answer.status !== 200) throw new Refusal(answer.body as Problem);
    return answer.body;
  }

  /** The root of the first `size` entries. The request must have asked for that size. */
  prefix(size: number): Prefix {
    const { root = "", path = [] } = this.reply.prefixes.find((prefix) => prefix.size === size) ?? {};
    const roots = rootsFromConsistency(hex.decode(root), size, this.checkpoint.size, hashesOf(path));
    if (roots?.map((each) => hex.encode(each)).join() !== [root, this.checkpoint.root].join())
      throw new Violation(`The node gave a false proof of the first ${entries(size)} of its log.`);
    return { size, root, path: hashesOf(path), note: this.checkpoint.note };
  }

  beginsWith({ size, root }: Pick<Checkpoint, "size" | "root">): boolean {
    return size <= this.checkpoint.size && this.prefix(size).root === root;
  }

  /** `older` must not be larger than this log's checkpoint. */
  requireExtends(older: Checkpoint): void {
    const prefix = this.prefix(older.size);
    if (prefix.root === older.root) return;
    throw new Fork(
      `History was rewritten: the signed log of ${entries(this.checkpoint.size)} does not extend the signed log of ${number(older.size)}.`,
      older,
      prefix,
    );
  }

  /** Null if the node says that there is no such entry. Undefined if the node left it for a later request. */
  entry(name: string): Inclusion | null | undefined {
    const { asked, reply } = this;
    const found = asked.entries
      ? reply.entries[asked.entries.indexOf(name)]
      : reply.entries.find((entry) => entry?.index === Number(name));
    if (!found) return found;
    const index = name.includes(":") ? found.index : Number(name);
    const inclusion = { index, text: found.text, path: hashesOf(found.path), checkpoint: this.checkpoint };
    requireIncluded(inclusion);
    return inclusion;
  }

  async seal(ledgerId: string): Promise<Seal | undefined> {
    if (this.reply.seal === null) return undefined;
    const seal = await openSeal(this.reply.seal, this.key);
    if (seal.ledger !== ledgerId) throw new Violation("The node’s seal is another ledger’s.");
    if (seal.checkpoint.size > this.checkpoint.size)
      throw new Violation("The node showed a checkpoint that is older than its own seal.");
    this.requireExtends(seal.checkpoint);
    return seal;
  }

  /** Undefined if the node gave no proof. It has no `fields` if there is no such record. */
  record(about: string, seal: Seal) {
    const text = this.reply.records[this.asked.records?.indexOf(about) ?? -1];
    if (text === undefined) return undefined;
    const name = `${about.replace(" ", "-").slice(0, 24)}-at-${seal.checkpoint.size}.proof`;
    return { fields: provedRecord(text, about, seal), proof: { name, text: text + seal.text } };
  }
}
