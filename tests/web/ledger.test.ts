import assert from "node:assert/strict";
import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { openCheckpoint } from "../../client/web/src/ledger/checkpoint";
import { checkExtends, tilePath } from "../../client/web/src/ledger/consistency";
import { SigningKey } from "../../client/web/src/ledger/keys";
import { leafHash, nodeHash, splitPoint } from "../../client/web/src/ledger/merkle";
import { checkProof } from "../../client/web/src/ledger/proof";
import { boardHash, boardOf } from "../../client/web/src/ledger/rows";
import { entryText, idOf, sign, signedText } from "../../client/web/src/ledger/transaction";
import type { GameEvent, Transaction } from "../../client/web/src/ledger/types";
import { Violation } from "../../client/web/src/ledger/violation";
import { vectorFile } from "./support/vectors";

const walkthrough = JSON.parse(vectorFile("walkthrough.json").toString()) as {
  verifier_key: string;
  account_seeds: Record<string, string>;
  steps: {
    transaction: Transaction;
    id: string;
    events: GameEvent[];
    entry: string;
    rows_after: Record<string, string>;
  }[];
  checkpoint: string;
  proof_of_entry_2: string;
};
const key = walkthrough.verifier_key;

test("signs, names and spells each transaction of the walkthrough", () => {
  for (const { transaction, id, events, entry, rows_after } of walkthrough.steps) {
    const signer = new SigningKey(Buffer.from(walkthrough.account_seeds[transaction.sender] ?? "", "hex"));
    assert.equal(sign(signer, transaction).signature, transaction.signature);
    assert.equal(idOf(signedText(transaction)), id);
    const time = Number(/^time (\d+)$/m.exec(entry)?.[1]);
    assert.equal(entryText({ transaction, id, events, time, index: 0, duplicate: false }), entry);
    const last = events.at(-1);
    if (last) assert.equal(boardHash(boardOf(rows_after[last.game]?.split(" ") ?? [], 32)), last.board_hash);
  }
});

test("a wallet is the PEM that OpenSSL writes, and nothing else is taken for one", () => {
  const encoding = { type: "pkcs8", format: "pem" } as const;
  const pem = generateKeyPairSync("ed25519").privateKey.export(encoding).toString();
  assert.equal(SigningKey.fromPem(pem.replaceAll("\n", "\r\n")).toPem(), pem);

  const encrypted = createPrivateKey(pem).export({
    ...encoding,
    cipher: "aes-128-cbc",
    passphrase: "secret",
  });
  assert.throws(() => SigningKey.fromPem(encrypted.toString()), /encrypted/);
  assert.throws(
    () => SigningKey.fromPem(generateKeyPairSync("x25519").privateKey.export(encoding).toString()),
    /Ed25519/,
  );
  assert.throws(() => SigningKey.fromPem(pem.replace("MC4", "M")), /damaged/);
  assert.throws(() => SigningKey.fromPem("hello"), /no PEM/);
});

test("a checkpoint needs the ledger's signature, and may carry others", () => {
  const { checkpoint } = walkthrough;
  const witness = `— witness.example ${Buffer.alloc(68).toString("base64")}\n`;
  assert.equal(openCheckpoint(checkpoint + witness, key).size, 7);
  assert.throws(() => openCheckpoint(checkpoint.replace("\n7\n", "\n8\n"), key), Violation);
  assert.throws(() => openCheckpoint(checkpoint.replace(/— .*\n/, witness), key), Violation);
});

test("a proof holds for its own entry and index, and fails if any hash is changed", () => {
  const [proof, entry] = [walkthrough.proof_of_entry_2, walkthrough.steps[1]?.entry ?? ""];
  assert.equal(checkProof(proof, 2, entry, key).size, 7);
  assert.throws(() => checkProof(proof, 2, entry.replace("9 9", "9 8"), key), Violation);
  assert.throws(() => checkProof(proof.replace("index 2", "index 3"), 3, entry, key), Violation);

  const hashes = proof.match(/^\S{43}=$/gm) ?? [];
  assert.equal(hashes.length, 4);
  for (const hash of hashes) {
    assert.throws(
      () => checkProof(proof.replace(hash, Buffer.alloc(32).toString("base64")), 2, entry, key),
      Violation,
    );
    assert.throws(() => checkProof(proof.replace(`${hash}\n`, ""), 2, entry, key), Violation);
  }
});

test("a log extends each of its own beginnings, and no other", async () => {
  const read = (path: string) => Promise.resolve(vectorFile(`honest/${path}`));
  const leaves: Uint8Array[] = [];
  for (const bundle of ["000", "001.p/44"].map((name) => vectorFile(`honest/tile/entries/${name}`))) {
    for (let at = 0; at < bundle.length; at += 2 + bundle.readUInt16BE(at)) {
      leaves.push(leafHash(bundle.subarray(at + 2, at + 2 + bundle.readUInt16BE(at))));
    }
  }
  const rootOf = (hashes: Uint8Array[]): Uint8Array => {
    const split = splitPoint(hashes.length);
    return hashes.length > 1
      ? nodeHash(rootOf(hashes.slice(0, split)), rootOf(hashes.slice(split)))
      : (hashes[0] as Uint8Array);
  };
  const head = (hashes: Uint8Array[]) => ({
    size: hashes.length,
    root: Buffer.from(rootOf(hashes)).toString("hex"),
    note: "",
  });

  const whole = head(leaves);
  for (const size of [1, 2, 3, 100, 255, 256, 257, 299, 300]) {
    await checkExtends(head(leaves.slice(0, size)), whole, read);
    const forked = head([...leaves.slice(0, size - 1), new Uint8Array(32)]);
    await assert.rejects(checkExtends(forked, whole, read), /History was rewritten/);
  }
  const blank = () => Promise.resolve(new Uint8Array(256 * 32));
  await assert.rejects(checkExtends(head(leaves.slice(0, 5)), whole, blank), /tiles do not hash/);
  assert.equal(tilePath(1, 1234067, 17), "tile/1/x001/x234/067.p/17");
});
