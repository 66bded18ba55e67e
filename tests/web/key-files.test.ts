// Wallet files and backup words, as people save them and write them down.
import assert from "node:assert/strict";
import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { SigningKey } from "@sdk/ledger/keys";
import { readWallet, refuseDer, walletText } from "@sdk/ledger/wallet-file";
import { readWords, wordsOf } from "@sdk/ledger/words";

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
    `account alice\nAccount: ${ACCOUNT} # my bot\n${pem}`,
  ])
    assert.equal(walletText(readWallet(saved)), text);
  for (const damaged of [
    line.slice(0, -1),
    line.slice(0, 12),
    line.slice(1),
    ACCOUNT,
    "account",
    `${line} x`,
    `account ${"0".repeat(64)}`,
    `${line}\n${line}`,
  ])
    assert.throws(() => readWallet(`${damaged}\n${pem}`), /account line/, damaged);
  assert.throws(() => readWallet(pem + line), /before the key/);
  for (const comment of [
    `Account of Ada, key ${key.publicKey}`,
    `account ${key.publicKey}`,
    "account alice",
    "account 2",
    `ledger ${ACCOUNT}`,
    `# ${line}`,
  ])
    for (const saved of [`${comment}\n${pem}`, pem + comment])
      assert.equal(readWallet(saved).account, key.publicKey, comment);
});

test("the words are BIP-39's, however they are written down", () => {
  assert.equal(wordsOf(new SigningKey(Buffer.alloc(32))).join(" "), `${"abandon ".repeat(23)}art`);
  const key = new SigningKey(Buffer.from(Array.from({ length: 32 }, (_, i) => 7 * i)));
  const words = wordsOf(key);
  const numbered = (format: string) => words.map((word, i) => format.replace("N", String(i + 1)) + word);
  const columns = Array.from({ length: 12 }, (_, i) =>
    [numbered("N. ")[i], numbered("N. ")[i + 12]].join("\t"),
  );
  const lists = [
    ...["", "N. ", "N)", "#N ", "Word N: ", "1. "].map(numbered),
    columns,
    words.map((word) => word.slice(0, 4)),
    words.map((word, i) => `${(i % 12) + 1}. ${word}`),
  ];
  const groups = ACCOUNT.replace(/.{4}/g, "$& ");
  for (const written of lists.flatMap((list) => [list.join(" "), list.join(",\r\n").toUpperCase()])) {
    assert.equal(readWords(written).account, key.publicKey, written);
    for (const withAccount of [
      `${written}\naccount ${ACCOUNT}`,
      `${written} Account: ${ACCOUNT}`,
      `${ACCOUNT}\n${written}`,
      `${written}\naccount ${groups}`,
      `Account:\n${groups}\n${written}`,
      `${written}\naccount ${ACCOUNT.slice(0, 30)}\r\n${ACCOUNT.slice(30)}`,
    ])
      assert.equal(walletText(readWords(withAccount)), walletText(key.playingAs(ACCOUNT)), withAccount);
  }

  assert.throws(
    () => readWords([...words.slice(0, 6), "glyder", ...words.slice(7)].join(" ")),
    /Word 7, “glyder”/,
  );
  assert.throws(() => readWords(`${words.slice(1).join(" ")}\naccount ${ACCOUNT}`), /this has 23 words/);
  assert.throws(() => readWords([...words].reverse().join(" ")), /checksum/);
  assert.throws(() => readWords(columns.join("\n").replace(/\b5\./, "6.")), /None has the number 5/);
  assert.throws(
    () => readWords(columns.join("\n").replace(/\b17\. \w+/, "")),
    /23 words. None has the number 17/,
  );
  assert.throws(() => readWords(columns.join("\n").replace(/\b17\. \w+/, "17. glyder")), /Word 17, “glyder”/);
  assert.throws(() => readWords(words.join("")), /Word 1, “[a-z]{12}”/);
  assert.throws(() => readWords(walletText(key)), /a key file/);
  assert.throws(() => readWords(`${words.join(" ")}\naccount ${groups.slice(5)}`), /64 hex digits/);
  assert.throws(() => readWords(`${words.join(" ")}\naccount ${"0".repeat(64)}`), /one of them is wrong/);
  assert.throws(() => readWords(`${words.join(" ")}\naccount ${ACCOUNT.slice(1)}`), /64 hex digits/);
});

test("“word”, “account” and words of hex digits are words too", () => {
  const words = `face ${"word account ".repeat(11)}better`.split(" ");
  for (const label of ["", "N ", "Word N: "]) {
    const written = words.map((word, i) => label.replace("N", String(i + 1)) + word).join(" ");
    const key = readWords(`account ${ACCOUNT.replace(/.{8}/g, "$& ")}\n${written}`);
    assert.deepEqual([wordsOf(key), key.account], [words, ACCOUNT]);
  }
});
