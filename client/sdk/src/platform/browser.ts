import { orUndefined } from "../errors.js";
import type { Platform } from "./platform.js";

function needsNode(what: string): never {
  throw new Error(`${what} needs Node.js.`);
}

export const platform: Platform = {
  storage(folder) {
    if (folder !== undefined) needsNode("A folder as the storage");
    // A browser that blocks cookies throws as soon as it is named.
    const storage = orUndefined(() => localStorage);
    if (!storage)
      throw new Error("There is no localStorage here, so give connect() a storage, such as memoryStorage().");
    return storage;
  },
  readWalletFile: () => needsNode("Reading a file"),
  writeNewFile: () => needsNode("Writing a file"),
  decryptKey: () => needsNode("A wallet with a passphrase"),
  encryptKey: () => needsNode("A wallet with a passphrase"),
};
