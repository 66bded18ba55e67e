import type { Platform } from "./platform.js";

function needsNode(what: string): never {
  throw new Error(`${what} needs Node.js.`);
}

export const platform: Platform = {
  storage(folder) {
    if (folder !== undefined) needsNode("A folder as the storage");
    if (typeof localStorage === "undefined")
      throw new Error("There is no localStorage here, so give connect() a storage, such as memoryStorage().");
    return localStorage;
  },
  readWalletFile: () => needsNode("Reading a file"),
  writeNewFile: () => needsNode("Writing a file"),
  decryptKey: () => needsNode("A wallet with a passphrase"),
  encryptKey: () => needsNode("A wallet with a passphrase"),
};
