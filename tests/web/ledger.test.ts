import assert from "node:assert/strict";
import { test } from "node:test";
import { UnknownCall } from "@sdk/ledger/calls";
import { SigningKey } from "@sdk/ledger/keys";
import { leafHash, nodeHash, rootsFromConsistency, splitPoint } from "@sdk/ledger/merkle";
import { openCheckpoint } from "@sdk/ledger/note";
import { openProof, proofFile } from "@sdk/ledger/proof";
import { boardHash, boardOf } from "@sdk/ledger/rows";
import { effectOn, entryText, idOf, sign, signedText } from "@sdk/ledger/transaction";
import type { Call, GameEvent, Transaction } from "@sdk/ledger/types";
import { Violation } from "@sdk/ledger/violation";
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
    if (last) assert.equal(boardHash(boardOf(rows_after[last.game]?.split(" ") ?? [])), last.board_hash);
  }
});

test("each call has its effect on both balances, and an unknown call is an error", () => {
  const move = (...calls: Call[]) => ({ ledger: "", sender: "a", nonce: 0, calls, signature: "" });
  const all = move(
    { call: "expect", game: 0, generation: 0 },
    { call: "evolve", game: "infinite" },
    { call: "evolve", game: "infinite" },
    { call: "evolve", game: 0 },
    { call: "give_life", token: 2, row: 0, col: 0 },
    { call: "spawn", rows: [0] },
    { call: "send_token", token: 2, to: "b" },
    { call: "send_credits", amount: 20, to: "b" },
    { call: "send_credits", amount: 7, to: "a" },
  );
  assert.deepEqual(effectOn("a", all, 100), { nonce: 1, credits: -119, tokens: 1 });
  assert.deepEqual(effectOn("b", all, 100), { nonce: 0, credits: 20, tokens: 1 });
  assert.deepEqual(effectOn("c", all, 100), { nonce: 0, credits: 0, tokens: 0 });

  const unknown = move({ call: "burn" } as unknown as Call);
  assert.throws(() => effectOn("a", unknown, 100), UnknownCall);
  assert.throws(() => signedText(unknown), UnknownCall);
});

test("a signer, or one of the four calls, makes a transaction one of version 2", () => {
  const text = (call: Call, signer?: string) =>
    signedText({ ledger: "l", sender: "a", signer, nonce: 3, calls: [call] });
  assert.equal(
    text({ call: "evolve", game: 0 }, "k"),
    "lifeledger/2 transaction\nledger l\nsender a\nsigner k\nnonce 3\nevolve 0\n",
  );
  const lines: [Call, string][] = [
    [{ call: "grant", key: "k", role: "full" }, "grant k full"],
    [{ call: "grant", key: "k", role: "play", until: 0 }, "grant k play 0"],
    [{ call: "revoke", key: "k" }, "revoke k"],
    [{ call: "claim", hash: "h" }, "claim h"],
    [{ call: "spawn", salt: "s", rows: [1, 2] }, "spawn_claimed s B3/S23 1 2"],
  ];
  for (const [call, line] of lines)
    assert.equal(text(call), `lifeledger/2 transaction\nledger l\nsender a\nnonce 3\n${line}\n`);
});

test("a checkpoint needs the ledger's signature, and may carry others", async () => {
  const { checkpoint } = walkthrough;
  const witness = `— witness.example ${Buffer.alloc(68).toString("base64")}\n`;
  assert.equal((await openCheckpoint(checkpoint + witness, key)).size, 7);
  await assert.rejects(openCheckpoint(checkpoint.replace("\n7\n", "\n8\n"), key), Violation);
  await assert.rejects(openCheckpoint(checkpoint.replace(/— .*\n/, witness), key), Violation);
});

test("a proof holds for its own entry and index, and fails if any hash is changed", async () => {
  const [proof, entry] = [walkthrough.proof_of_entry_2, walkthrough.steps[1]?.entry ?? ""];
  assert.equal(proofFile(await openProof(proof, 2, entry, key)), proof);
  await assert.rejects(openProof(proof, 2, entry.replace("9 9", "9 8"), key), Violation);
  await assert.rejects(openProof(proof.replace("index 2", "index 3"), 3, entry, key), Violation);
  const hashes = proof.match(/^\S{43}=$/gm) ?? [];
  assert.equal(hashes.length, 4);
  for (const hash of hashes) {
    await assert.rejects(
      openProof(proof.replace(hash, Buffer.alloc(32).toString("base64")), 2, entry, key),
      Violation,
    );
    await assert.rejects(openProof(proof.replace(`${hash}\n`, ""), 2, entry, key), Violation);
  }
});

test("a consistency proof leads to both roots, and to others if any part is changed", () => {
  const rootOf = (from: number, to: number): Uint8Array => {
    const middle = from + splitPoint(to - from);
    return to - from > 1 ? nodeHash(rootOf(from, middle), rootOf(middle, to)) : leafHash(Uint8Array.of(from));
  };
  const prove = (prefix: number, from: number, to: number): Uint8Array[] => {
    if (to === prefix) return from === 0 ? [] : [rootOf(from, to)];
    const middle = from + splitPoint(to - from);
    return prefix <= middle
      ? [...prove(prefix, from, middle), rootOf(middle, to)]
      : [...prove(prefix, middle, to), rootOf(from, middle)];
  };
  const other = new Uint8Array(32);
  for (let size = 1; size <= 20; size++) {
    for (let prefix = 1; prefix <= size; prefix++) {
      const [roots, path] = [[rootOf(0, prefix), rootOf(0, size)], prove(prefix, 0, size)];
      assert.deepEqual(rootsFromConsistency(roots[0], prefix, size, path), roots);
      assert.notDeepEqual(rootsFromConsistency(other, prefix, size, path), [other, roots[1]]);
      const wrong = [
        [other, ...path],
        ...path.flatMap((hash) => [
          path.filter((h) => h !== hash),
          path.map((h) => (h === hash ? other : h)),
        ]),
      ];
      for (const each of wrong)
        assert.notDeepEqual(rootsFromConsistency(roots[0], prefix, size, each), roots);
    }
  }
});
