// Wallet files and backup words, as people save them and write them down.
import assert from "node:assert/strict";
import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { SigningKey } from "../../client/web/src/ledger/keys";
import { readWallet, refuseDer, walletText } from "../../client/web/src/ledger/wallet-file";
import { readWords, wordsOf } from "../../client/web/src/ledger/words";

const PEM = { type: "pkcs8", format: "pem" } as const;
const ACCOUNT = new SigningKey(Buffer.alloc(32, 9)).account;

test("a wallet is the PEM that OpenSSL writes, and any other key file is named for what it is", () => {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const pem = privateKey.export(PEM).toString();
  assert.equal(walletText(readWallet(pem.replaceAll("\n", "\r\n"))), pem);

  const others: [string | Buffer, RegExp][] = [
    [privateKey.export({ ...PEM, cipher: "aes-128-cbc", passphrase: "secret" }), /encrypted.*account line/],
    [generateKeyPairSync("x25519").privateKey.export(PEM), /Ed25519/],
    [pem.replace("MC4", "M"), /damaged/],
    [pem.replaceAll("PRIVATE", "OPENSSH PRIVATE"), /OpenSSH/],
    [publicKey.export({ type: "spki", format: "pem" }), /public key/],
    ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 ada@laptop", /public key/],
    ["hello", /no PEM/],
  ];
  for (const [text, message] of others) assert.throws(() => readWallet(text.toString()), message);
  assert.throws(() => refuseDer(privateKey.export({ type: "pkcs8", format: "der" })), /-inform DER/);
  assert.throws(() => refuseDer(publicKey.export({ type: "spki", format: "der" })), /public key/);
});

test("a granted key's wallet names its account, and a damaged line is never ignored", () => {
  const key = new SigningKey(Buffer.alloc(32, 1), ACCOUNT);
  const [text, line] = [walletText(key), `account ${ACCOUNT}`];
  const pem = createPrivateKey(text).export(PEM).toString();
  assert.equal(text, `${line}\n${pem}`);
  for (const saved of [
    text,
    text.replaceAll("\n", "\r\n"),
    text.replaceAll("\n", " "),
    `Bot\n\t${line.toUpperCase()} \n${pem}`,
  ])
    assert.equal(walletText(readWallet(saved)), text);
  for (const damaged of [
    line.slice(0, -1),
    line.slice(0, 12),
    line.slice(1),
    ACCOUNT,
    "account",
    `${line} x`,
    `${line}\n${line}`,
  ])
    assert.throws(() => readWallet(`${damaged}\n${pem}`), /account line/, damaged);
  assert.throws(() => readWallet(pem + line), /before the key/);
  assert.equal(readWallet(`Account of Ada, key ${key.publicKey}\n${pem}`).account, key.publicKey);
});

test("the words are BIP-39's, however they are written down", () => {
  assert.equal(wordsOf(new SigningKey(Buffer.alloc(32))).join(" "), `${"abandon ".repeat(23)}art`);
  const key = new SigningKey(Buffer.from(Array.from({ length: 32 }, (_, i) => 7 * i)));
  const words = wordsOf(key);
  const numbered = (format: string) => words.map((word, i) => format.replace("N", String(i + 1)) + word);
  const columns = Array.from({ length: 12 }, (_, i) =>
    [numbered("N. ")[i], numbered("N. ")[i + 12]].join("\t"),
  );
  const lists = [words, numbered("N. "), numbered("N)"), numbered("#N "), columns];
  for (const written of lists.flatMap((list) => [list.join(" "), list.join(",\r\n").toUpperCase()])) {
    assert.equal(readWords(written).account, key.publicKey, written);
    for (const withAccount of [
      `${written}\naccount ${ACCOUNT}`,
      `${written} Account: ${ACCOUNT}`,
      `${ACCOUNT}\n${written}`,
    ])
      assert.equal(walletText(readWords(withAccount)), walletText(key.playingAs(ACCOUNT)), withAccount);
  }

  assert.throws(
    () => readWords([...words.slice(0, 6), "glyder", ...words.slice(7)].join(" ")),
    /Word 7, “glyder”/,
  );
  assert.throws(() => readWords(`${words.slice(1).join(" ")}\naccount ${ACCOUNT}`), /this has 23 words/);
  assert.throws(() => readWords([...words].reverse().join(" ")), /checksum/);
  assert.throws(() => readWords(numbered("N. ").join(" ").replace("5.", "6.")), /none has the number 5/);
  assert.throws(() => readWords(`${words.join(" ")}\naccount ${ACCOUNT.slice(1)}`), /64 hex digits/);
});
