// A local fork is a throwaway copy of a ledger, for rehearsals. At a loopback address without a pin, each page checks
// it as usual, but keeps what it trusts in memory only.
import { computed } from "@preact/signals";
import { isLocalForkKey, isLoopback } from "@sdk/ledger/founding";
import type { LedgerInfo } from "@sdk/ledger/types";
import { ledger } from "../state/connection";
import { reloadForNewHistory } from "../state/router";
import { storedMoves } from "../state/shared-moves";
import { keepInMemory, otherTabWrites, storage } from "../state/storage";
import { isOutdated } from "./tabs";

const TRUST_NAMES = /^(ledger|key|heir|predecessor|checkpoint|policy|alarms|dismissed|review-keys)(:|$)/;
/** These are stored, so that tabs share them and a reload finds them, but they last only as long as their fork. */
const REHEARSED_NAMES = /^(receipt|claim|claim-proof|attempt|spawning|granted)(:|$)/;
/** The id of the local fork that those belong to. */
const LAST_FORK = "local-fork";

/** The key is checked against the signed log before anything is proved or signed. */
export const isLocalFork = computed(() => isLocalForkKey(ledger.value?.key ?? ""));

/** A key that the player has given counts as a pin. */
const mayGoUnpinned = ({ key }: LedgerInfo) =>
  isLocalForkKey(key) &&
  isLoopback(location.href) &&
  storage.get("ledger") === undefined &&
  (storage.get("key") ?? key) === key;

function discardRehearsal(): void {
  for (const name of storage.list("")) if (REHEARSED_NAMES.test(name)) storage.remove(name);
  for (const { id, signing } of storedMoves()) if (signing) storage.remove(`move:${id}`);
  storage.remove(LAST_FORK);
  otherTabWrites.value++;
}

export function watchForLocalForks(): void {
  let ownFork: string | undefined;
  ledger.subscribe((info) => {
    if (!info || info.id === ownFork || isOutdated()) return;
    if (ownFork) {
      // A page checks one history of one ledger.
      reloadForNewHistory();
      return;
    }
    if ((storage.get(LAST_FORK) ?? info.id) !== info.id) discardRehearsal();
    if (!mayGoUnpinned(info)) return;
    storage.set(LAST_FORK, (ownFork = info.id));
    keepInMemory(TRUST_NAMES);
  });
}
