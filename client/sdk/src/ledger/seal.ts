// Seals, and the proofs of records under them, as docs/seals.md defines them.
import { sha256 } from "@noble/hashes/sha2";
import { concatBytes } from "@noble/hashes/utils";
import { hex, utf8 } from "@scure/base";
import { openCheckpoint, parseLogKey, parseNote, requireSigned, type Checkpoint, type Note } from "./note.js";
import { pathOf } from "./records.js";
import { Violation } from "./violation.js";

const SEAL =
  /^(lifeledger\/1 state\nledger (\w{64})\nsize (\d+)\nlog (\w{64})\nstate (\w{64})\n\n(?:[^\n]+\n)+)\n([^]*)$/;
const PROOF = /^lifeledger\/1 proof\nabout (.*)\nrecord (.*)\n((?:(?:0|[1-9]\d*) [0-9a-f]{64}\n)*)\n$/;
const PATH_BITS = 264;

export interface Seal {
  text: string;
  ledger: string;
  stateRoot: string;
  checkpoint: Checkpoint;
  /** A policy checks the cosignatures on these. */
  notes: [checkpoint: Note, state: Note];
}

/** Throws a violation unless the key signed both of its notes. */
export async function openSeal(text: string, verifierKey: string): Promise<Seal> {
  const [, note, ledger = "", size, logRoot, stateRoot = "", rest = ""] = SEAL.exec(text) ?? [];
  if (!note) throw new Violation("The seal is not a state note and a checkpoint.");
  const state = parseNote(note, "The seal");
  await requireSigned(state, parseLogKey(verifierKey), "The seal");
  const checkpoint = await openCheckpoint(rest, verifierKey);
  if (size !== String(checkpoint.size) || logRoot !== checkpoint.root)
    throw new Violation("The seal’s two notes describe different logs.");
  return { text, ledger, stateRoot, checkpoint, notes: [parseNote(rest, "The seal"), state] };
}

/** Checks a state proof. Returns the record's fields after `about`, or undefined if it proves the record absent. */
export function provedRecord(proofBeforeSeal: string, about: string, seal: Seal): string[] | undefined {
  const [, named, record = "", branches = ""] = PROOF.exec(proofBeforeSeal) ?? [];
  const path = pathOf(about);
  const refused = () => new Violation(`The node gave a false proof of ${about}.`);
  if (named !== about || path === undefined) throw refused();

  let [root, above] = [sha256(utf8.decode(`\x02${record}\n`)), PATH_BITS];
  for (const line of branches.split("\n").slice(0, -1)) {
    const [bit, other] = [parseInt(line), hex.decode(line.slice(-64))];
    if (bit >= above) throw refused();
    const sides = (path >> BigInt(PATH_BITS - 1 - bit)) & 1n ? [other, root] : [root, other];
    [root, above] = [sha256(concatBytes(Uint8Array.of(3, bit >> 8, bit), ...sides)), bit];
  }
  if (hex.encode(root) !== seal.stateRoot) throw refused();
  return `${record} `.startsWith(`${about} `) ? record.split(" ").slice(2) : undefined;
}
