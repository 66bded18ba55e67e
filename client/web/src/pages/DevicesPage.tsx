import { useState } from "preact/hooks";
import { MAX_KEYS } from "@sdk/ledger/account-keys";
import type { SigningKey } from "@sdk/ledger/keys";
import type { AccountKey, EntryRecord } from "@sdk/ledger/types";
import { api } from "../api";
import { AddBot, AddDevice, AddPasskey } from "../devices/AddKeys";
import { KeyList } from "../devices/KeyList";
import { OwnerStep } from "../devices/OwnerStep";
import { revoke } from "../devices/key-changes";
import { nodeTime } from "../state/connection";
import { useRead } from "../state/reads";
import { notify } from "../state/toasts";
import { heldOwner, me, useKeys, wallets } from "../state/wallet";
import { ago, shortKey } from "../text";
import { SaveProof, UnprovableNote } from "../ui/Proof";
import { SecureLink } from "../ui/Wallet";
import { Card, Intro } from "../ui/parts";

const RECENT_MOVES = 30;

/** The ledger keeps no label for a key, so its last use is what tells one device from another. */
function lastUse(key: string, recent: EntryRecord[]): string | undefined {
  for (const { transaction, time } of recent) {
    if ((transaction.signer ?? transaction.sender) === key) return `Signed ${ago(nodeTime() - time)}`;
    if (transaction.calls.some((call) => call.call === "grant" && call.key === key))
      return `Added ${ago(nodeTime() - time)}`;
  }
  return undefined;
}

/** Any account's page can revoke, so that a player need not sign in before cutting off a key that keeps moving. */
export function DevicesPage({ account }: { account: string }) {
  const isMine = account === me.value;
  const keys = useKeys(account).value;
  const recent = useRead(api.transactions(account, { limit: RECENT_MOVES }), { followMs: 10_000 }).value;
  const [chosen, setChosen] = useState<string>();
  const isLastOwner = ({ role }: AccountKey) =>
    role === "owner" && keys?.filter((each) => each.role === "owner").length === 1;

  return (
    <div class="page narrow">
      <Intro title={isMine ? "Devices" : `Keys of account ${account.slice(0, 6)}`}>
        Each device, passkey and bot has a key of its own. Revoke one that is lost, and the account keeps all
        that it holds.
      </Intro>
      {isMine && keys && heldOwner(account, keys) && (
        <div class="reminder row spread wrap">
          <span>This browser holds an owner key, so whoever takes it could lock you out.</span>
          <SecureLink />
        </div>
      )}
      <Card title="Keys" aside={<SaveProof about={`keys ${account}`} />}>
        <KeyList account={account}>
          {(each) => (
            <>
              <small>{lastUse(each.key, recent?.items ?? [])}</small>
              {!isLastOwner(each) && (
                <button
                  aria-label={each.key === chosen ? undefined : `Revoke ${shortKey(each.key)}`}
                  onClick={() => setChosen(each.key === chosen ? undefined : each.key)}
                >
                  {each.key === chosen ? "Cancel" : "Revoke"}
                </button>
              )}
              {keys && each.key === chosen && <Revocation account={account} keys={keys} revoked={each} />}
            </>
          )}
        </KeyList>
        <UnprovableNote>The times of last use</UnprovableNote>
        {keys && keys.length >= MAX_KEYS && (
          <p class="caution">
            An account has at most {MAX_KEYS} keys, and expired ones count. Revoke one before you add another.
          </p>
        )}
      </Card>
      {isMine && keys && (
        <>
          <AddDevice />
          <AddPasskey account={account} keys={keys} />
          <AddBot account={account} keys={keys} />
        </>
      )}
    </div>
  );
}

function Revocation({
  account,
  keys,
  revoked,
}: {
  account: string;
  keys: AccountKey[];
  revoked: AccountKey;
}) {
  async function cutOff(owner: SigningKey) {
    await revoke(owner, revoked.key);
    notify(`Key ${shortKey(revoked.key)} is revoked.`);
  }
  return (
    <div class="stack tight step">
      <p>
        Revoke <code>{revoked.key}</code>?
      </p>
      {revoked.key === wallets.value.active?.publicKey && (
        <p class="caution">This browser plays with that key, and will have to sign in again.</p>
      )}
      {revoked.role === "owner" && (
        <p class="caution">
          It is an owner key. The words or the passkey that give it will no longer open this account. A
          passkey works only at this address, so do not leave the account with passkeys alone.
        </p>
      )}
      <OwnerStep account={account} keys={keys} except={revoked.key} action="Revoke" onKey={cutOff} />
    </div>
  );
}
