// A page checks one history of one ledger. When the player chooses another, every tab loads again.
import { effect } from "@preact/signals";
import { reloadForNewHistory } from "../state/router";
import { otherTabWrites, storage, stored } from "../state/storage";

/** `reloadForNewHistory` changes it. */
const eraAtLoad = storage.get("era");

/** Whether the player has chosen another log since this page loaded. This page must then raise no alarm. */
export const isOutdated = () => (storage.get("era") ?? eraAtLoad) !== eraAtLoad;

/** Set when the player accepts a log that has lost entries, since a revocation may be among them. */
export const keysToReview = stored("review-keys");

/** The other tabs are marked as outdated first, so that none of them acts on a partly stored choice. */
export function chooseForAllTabs(storeChoice: () => void): void {
  reloadForNewHistory();
  storeChoice();
}

export function watchOtherTabs(): void {
  const stop = effect(() => {
    if (otherTabWrites.value === 0 || !isOutdated()) return;
    stop();
    location.reload();
  });
}
