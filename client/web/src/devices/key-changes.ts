import type { SigningKey } from "@sdk/ledger/keys";
import type { AccountKey } from "@sdk/ledger/types";
import { requireChanged, sendKeyChange, type Grant, type KeyChange } from "@sdk/session/key-changes";
import { noteLogChange } from "../state/connection";
import { session } from "../state/session";
import { messageOf } from "../text";
import { longestSeen, trustedLedger } from "../trust/identity";
import { provedKeys } from "../trust/proved-keys";
import { checkReceipt } from "../trust/receipts";

export const grant = (owner: SigningKey, granted: Grant) => change(owner, { call: "grant", ...granted });

export const revoke = (owner: SigningKey, key: string) => change(owner, { call: "revoke", key });

/** Returns the account's keys, once a seal proves that they have changed. */
async function change(owner: SigningKey, call: KeyChange): Promise<AccountKey[]> {
  const seenBefore = longestSeen((await trustedLedger()).id);
  const record = await sendKeyChange(session, owner, call);
  if (record) checkReceipt(record, seenBefore);
  noteLogChange();
  const keys = await provedKeys(owner.account, record?.index).catch((error: unknown) => {
    throw new Error(`The node says that it is done, but that is not proved. ${messageOf(error)}`);
  });
  return requireChanged(keys, call);
}
