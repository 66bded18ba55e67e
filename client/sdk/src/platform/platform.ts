import type { Storage } from "../world/storage.js";

/** What differs between Node.js and a browser. package.json chooses one as `#platform`. */
export interface Platform {
  /** Without a folder, it is the default storage. */
  storage: (folder?: string) => Storage;
  /** Without a path, it reads the terminal client's wallet. */
  readWalletFile: (path?: string) => Uint8Array;
  /** Makes a file that only its owner can read. It never overwrites one. */
  writeNewFile: (path: string, text: string) => void;
  /** Each takes a key in PEM, and returns one. */
  decryptKey: (pem: string, passphrase: string) => string;
  encryptKey: (pem: string, passphrase: string) => string;
}
