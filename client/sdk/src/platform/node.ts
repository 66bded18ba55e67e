import { createCipheriv, createPrivateKey, pbkdf2Sync, randomBytes, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { env } from "node:process";
import { base64, hex } from "@scure/base";
import { idOf } from "../ledger/transaction.js";
import type { Storage } from "../world/storage.js";
import type { Platform } from "./platform.js";

const MAX_KEY_FILE_BYTES = 64 << 10;
/** As in the terminal client. Node.js's own export of a key would use only 2,048. */
const PBKDF2_ROUNDS = 600_000;

const dataFolder = () => join(env.XDG_DATA_HOME || join(homedir(), ".local/share"), "lifeledger");

function writeNewFile(path: string, text: string): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const file = fs.openSync(path, "wx", 0o600);
  try {
    fs.writeFileSync(file, text);
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/** Each item is a file, which is replaced whole, so several processes can share the folder. */
function folderStorage(folder: string): Storage {
  // A name may be too long for a file, or have slashes. Its start stays readable, so that a person can find it.
  const pathOf = (name: string) =>
    join(folder, `${name.replace(/\W+/g, "-").slice(0, 80)}-${idOf(name).slice(0, 32)}`);
  return {
    getItem: (name) => (fs.existsSync(pathOf(name)) ? fs.readFileSync(pathOf(name), "utf8") : null),
    setItem(name, value) {
      const draft = join(folder, `${randomUUID()}.tmp`);
      try {
        writeNewFile(draft, value);
        fs.renameSync(draft, pathOf(name));
      } finally {
        if (fs.existsSync(draft)) fs.rmSync(draft);
      }
    },
  };
}

/** The DER of a PKCS#8 Ed25519 key under PBES2, with PBKDF2-SHA-256 and AES-256-CBC. */
function encryptedDer(der: Uint8Array, passphrase: string): Uint8Array {
  const [salt, iv] = [randomBytes(16), randomBytes(16)];
  const cipher = createCipheriv("aes-256-cbc", pbkdf2Sync(passphrase, salt, PBKDF2_ROUNDS, 32, "sha256"), iv);
  const rounds = PBKDF2_ROUNDS.toString(16).padStart(6, "0");
  const parts = [
    "3081a4306006092a864886f70d01050d3053",
    `303206092a864886f70d01050c30250410${hex.encode(salt)}0203${rounds}300c06082a864886f70d02090500`,
    `301d060960864801650304012a0410${hex.encode(iv)}`,
    `0440${hex.encode(cipher.update(der))}${hex.encode(cipher.final())}`,
  ];
  return hex.decode(parts.join(""));
}

export const platform: Platform = {
  storage: (folder) => folderStorage(resolve(folder ?? join(dataFolder(), "sdk"))),

  readWalletFile(path = env.LIFELEDGER_WALLET || join(dataFolder(), "wallet.pem")) {
    if (fs.statSync(path).size > MAX_KEY_FILE_BYTES)
      throw new Error(`That is not a wallet: it is larger than ${MAX_KEY_FILE_BYTES >> 10} KiB.`);
    return fs.readFileSync(path);
  },

  writeNewFile,

  decryptKey(pem, passphrase) {
    try {
      return createPrivateKey({ key: pem, passphrase }).export({ type: "pkcs8", format: "pem" }).toString();
    } catch (cause) {
      throw new Error("The passphrase is wrong, or the wallet is damaged.", { cause });
    }
  },

  encryptKey(pem, passphrase) {
    const der = createPrivateKey(pem).export({ type: "pkcs8", format: "der" });
    const body = base64.encode(encryptedDer(der, passphrase)).replace(/.{1,64}/g, "$&\n");
    return `-----BEGIN ENCRYPTED PRIVATE KEY-----\n${body}-----END ENCRYPTED PRIVATE KEY-----\n`;
  },
};
