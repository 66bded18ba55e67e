// Opens the drafts that earlier releases stored in the browser, and the links that they made.
import { decodeDraft } from "./lab/read-link";
import { cannotStore, saveDraft } from "./lab/saved-drafts";
import { storage } from "./state/storage";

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
