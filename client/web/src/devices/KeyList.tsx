import type { ComponentChildren } from "preact";
import { isExpired } from "@sdk/ledger/account-keys";
import type { AccountKey } from "@sdk/ledger/types";
import { nodeTime } from "../state/connection";
import { useKeys, wallets } from "../state/wallet";
import { dateOf } from "../text";
import { keysCheck } from "../trust/checks";
import { provedSize } from "../trust/pending-checks";
import { awaitedReceipts, provedReceipts } from "../trust/receipts";
import { lastRound } from "../trust/verifier";
import { Key } from "../ui/Name";
import { Mark, useProof } from "../ui/Proof";
import { useTicks, Waiting } from "../ui/parts";

const KINDS = { owner: "Passkey or words", full: "Device", play: "Bot" };

const PROOF_WORDS = {
  proved: "The seal proves that these are all of the account’s keys.",
  open: "This list is not proved yet.",
  unprovable: "This list cannot be proved.",
  false: "The node’s list of keys is false.",
};

/** An old seal proves an old list, which could still lack a key or hide a revocation. */
function isSealStale(): boolean {
  const { hasCaughtUp, isSealLate } = lastRound.value ?? {};
  const ownEntries = [...provedReceipts.value, ...awaitedReceipts.value.map(({ index }) => index)];
  return !hasCaughtUp || isSealLate === true || ownEntries.some((index) => index >= provedSize.value);
}

interface Props {
  account: string;
  /** What follows each key. */
  children?: (key: AccountKey) => ComponentChildren;
}

/** An account's keys, marked until a seal proves them. */
export function KeyList({ account, children }: Props) {
  const { value: keys, error, readAt } = useKeys(account);
  const proof = useProof(keys ? [keysCheck(account, keys)] : [], readAt);
  const status = proof === "proved" && isSealStale() ? "open" : proof;
  useTicks(30_000);
  if (!keys) return <Waiting error={error} />;
  const isHeld = (key: string) =>
    wallets.value.all.some((each) => each.account === account && each.publicKey === key);
  return (
    <>
      <ul class="keys">
        {keys.map((each) => (
          <li key={each.key}>
            <span>
              <strong>
                {isHeld(each.key) ? "This browser" : each.key === account ? "First key" : KINDS[each.role]}
              </strong>{" "}
              <Key of={each.key} /> · {each.role}
              {each.until !== null &&
                ` · ${isExpired(each, nodeTime()) ? "expired" : "until"} ${dateOf(each.until)}`}
            </span>
            {children?.(each)}
          </li>
        ))}
      </ul>
      <small class="proof-note">
        {PROOF_WORDS[status]} <Mark status={status} />
      </small>
    </>
  );
}
