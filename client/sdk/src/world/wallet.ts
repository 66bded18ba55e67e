import { platform } from "#platform";
import { SigningKey } from "../ledger/keys.js";
import { readWallet, refuseDer, walletText } from "../ledger/wallet-file.js";
import { readWords, wordsOf } from "../ledger/words.js";
import { requireKnown, textOf, usableAccount, type Text } from "./arguments.js";

const PLAIN_KEY = /-----BEGIN PRIVATE KEY-----[^]*/;
const ENCRYPTED_KEY = /-----BEGIN ENCRYPTED PRIVATE KEY-----([^-]*)-----END ENCRYPTED PRIVATE KEY-----/;

interface Protection {
  passphrase?: string;
}

const walletOf = ({ seed, account }: SigningKey) => new Wallet(seed, account);

/** A private key, and the account that it plays as. Its files are those of the terminal client. */
export class Wallet extends SigningKey {
  /** A new key, with a new account. */
  static generate(): Wallet {
    return new Wallet();
  }

  /** Reads the contents of a wallet file. */
  static fromPem(text: Text, options: Protection = {}): Wallet {
    const { passphrase } = requireKnown(options, "passphrase");
    if (text instanceof Uint8Array) refuseDer(text);
    const decrypt = (_: string, body: string) => {
      if (passphrase === undefined) throw new Error("That wallet is protected, so give its passphrase.");
      const pem = `-----BEGIN ENCRYPTED PRIVATE KEY-----\n${body.replace(/\s/g, "")}\n-----END ENCRYPTED PRIVATE KEY-----\n`;
      return platform.decryptKey(pem, passphrase);
    };
    return walletOf(readWallet(textOf(text, "A wallet").replace(ENCRYPTED_KEY, decrypt)));
  }

  /** Reads the 24 words of a backup, and the account if it is among them. */
  static fromWords(words: Text): Wallet {
    return walletOf(readWords(textOf(words, "A backup")));
  }

  /** Reads a wallet file, in Node.js. Without a path, it reads the one that the terminal client uses. */
  static load(path?: string, options?: Protection): Wallet {
    return Wallet.fromPem(platform.readWalletFile(path), options);
  }

  /** The same key, playing as an account that has granted it or will. */
  override playingAs(account: string): Wallet {
    return new Wallet(this.seed, usableAccount(account));
  }

  toPem(options: Protection = {}): string {
    const { passphrase } = requireKnown(options, "passphrase");
    if (passphrase === undefined) return walletText(this);
    if (passphrase === "") throw new TypeError("The passphrase is empty.");
    return walletText(this).replace(PLAIN_KEY, (pem) => platform.encryptKey(pem, passphrase));
  }

  /** The 24 words, after a line with the account if that is not the key's own. */
  toWords(): string {
    return `${this.signer ? `account ${this.account}\n` : ""}${wordsOf(this).join(" ")}`;
  }

  /** Writes a wallet file, in Node.js. It never overwrites one. */
  save(path: string, options?: Protection): void {
    platform.writeNewFile(path, this.toPem(options));
  }
}
