// Opens what earlier releases stored in the browser, and the links that they made.
import { decodeDraft } from "./lab/link";
import { cannotStore, saveDraft } from "./lab/saved-drafts";
import { storage } from "./state/storage";

/** Release 2 stored one policy for the whole address, under the key where a policy now waits for its ledger. */
export { assignWaitingPolicy as migrateRelease2Policy } from "./trust/policies";

/** A link of release 1 is today's link without the cell count. */
export const RELEASE_1_LINK_WARNING =
  "Warning: this is an older kind of link, which cannot show whether it was cut short.";

/** Release 1 kept a single draft in localStorage, in the form of a link. */
export async function migrateRelease1Draft(): Promise<void> {
  const text = storage.get("draft");
  if (text === undefined) return;
  await saveDraft(decodeDraft(text))[1];
  if (!cannotStore.value) storage.remove("draft");
}
