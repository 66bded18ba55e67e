// Which key a program trusts at an address: the one that it gives, or else the first that it met there.
import { isLocalForkKey, isLoopback } from "../ledger/founding.js";
import { printable } from "../text.js";
import { itemOf, memoryStorage, type Storage } from "./storage.js";

/** The node serves another ledger than the one that was given or pinned. Nothing has been signed for it. */
export class UntrustedLedger extends Error {
  override name = "UntrustedLedger";

  constructor(
    url: string,
    readonly trustedKey: string,
    readonly servedKey: string,
  ) {
    super(
      `${url} serves a ledger with the key ${printable(servedKey)}, and the trusted key is ${trustedKey}. ` +
        "If you trust the new key, as for a successor or a ledger of your own, give it to connect() as `key`.",
    );
  }
}

/** Throws unless `served` is trusted. Returns the storage for that ledger, which for a local fork keeps nothing. */
export function pin(storage: Storage, url: string, served: string, given?: string): Storage {
  const pinned = itemOf(storage, "pin", url);
  const trusted = given ?? pinned.get() ?? served;
  if (trusted !== served) throw new UntrustedLedger(url, trusted, served);
  if (isLocalForkKey(served) && isLoopback(url)) return memoryStorage();
  if (pinned.get() !== served) pinned.set(served);
  return storage;
}
