// A new device shows its public key, and waits for an account to grant it. Anyone can grant any key, and a node can
// name any account, so the player confirms the account and a seal proves the grant.
import { useEffect, useState } from "preact/hooks";
import { liveKey } from "@sdk/ledger/account-keys";
import type { SigningKey } from "@sdk/ledger/keys";
import { api } from "../api";
import { logSize, nodeTime } from "../state/connection";
import { paths } from "../state/router";
import { sleep } from "../state/timing";
import { me } from "../state/wallet";
import { pastedHex } from "../text";
import { provedKeys } from "../trust/proved-keys";
import { showNewAccount } from "../ui/Wallet";
import { copy } from "../ui/files";
import { Form, SpendButton } from "../ui/parts";
import { AccountSummary, Code } from "./AccountSummary";
import { useTask, Working } from "./OwnerStep";
import { QrCode } from "./QrCode";
import { adoptGranted, waitingKey } from "./grants";

const PURPOSE = "link";
const POLL_MS = 1000;
/** How far behind the end of the log the search may be. It finds a grant that was made while the page was closed. */
const LOOK_BACK = 200;
const MAX_OFFERS = 4;

/** Reads the log's new entries, since the node has no index by key. On a very busy ledger it skips some. */
async function watchForGrants(key: string, signal: AbortSignal, onGrant: (account: string) => void) {
  for (let from = 1; !signal.aborted;) {
    await sleep(POLL_MS);
    from = Math.max(from, logSize.peek() - LOOK_BACK);
    if (from >= logSize.peek()) continue;
    const page = await api
      .entries({ from, limit: LOOK_BACK })
      .load(signal)
      .catch(() => undefined);
    for (const { index, transaction } of page?.items ?? []) {
      if (transaction.calls.some((call) => call.call === "grant" && call.key === key))
        onGrant(transaction.sender);
      from = index + 1;
    }
  }
}

async function accountWithCode(typed: string): Promise<string> {
  const code = pastedHex(typed);
  if (!/^[0-9a-f]{20,64}$/.test(code)) throw new Error("An account’s code is 20 hex digits, in five groups.");
  const [account] = (await api.accountsStarting(code).load()).accounts;
  if (!account) throw new Error("No account on this ledger has that code.");
  return account;
}

async function join(key: SigningKey): Promise<void> {
  const granted = liveKey(await provedKeys(key.account), key.publicKey, nodeTime());
  if (!granted) throw new Error("That account has not granted this device’s key.");
  if (granted.role === "owner")
    throw new Error(
      "That account made this key an owner, which no device should hold. Grant it the role full.",
    );
  const before = me.value;
  adoptGranted(key, PURPOSE);
  showNewAccount("This device is signed in.", before);
}

export function JoinByLink() {
  const [key] = useState(() => waitingKey(PURPOSE));
  const [offers, setOffers] = useState<string[]>([]);
  const [isBusy, run] = useTask();
  useEffect(() => {
    const stop = new AbortController();
    void watchForGrants(key.publicKey, stop.signal, (account) =>
      setOffers((all) => (all.includes(account) || all.length >= MAX_OFFERS ? all : [...all, account])),
    );
    return () => stop.abort();
  }, [key]);

  const link = location.origin + paths.approve(key.publicKey);
  return (
    <>
      {offers.length > 0 && (
        <div class="stack tight" role="status">
          <p>
            Anyone can approve a device. Join an account only if{" "}
            <strong>your other device shows its code</strong>.
          </p>
          {offers.map((account) => (
            <div key={account} class="offer stack tight">
              <AccountSummary account={account} />
              <SpendButton
                class="primary"
                disabled={isBusy}
                onClick={() => run(() => join(key.playingAs(account)))}
              >
                Join this account
              </SpendButton>
            </div>
          ))}
          {isBusy && <Working />}
        </div>
      )}
      <p class="quiet">
        On a device that has your account, scan this or open its link. It holds only a public key. That device
        must then show this code:
      </p>
      <Code of={key.publicKey} />
      <QrCode text={link} label="QR code of the link" />
      <p>
        <code>{link}</code>{" "}
        <button class="plain" onClick={() => void copy(link, "Link")}>
          Copy the link
        </button>
      </p>
      <Form class="row bottom" onSubmit={async (field) => setOffers([await accountWithCode(field("code"))])}>
        <label class="grow">
          If your account does not appear, type its code
          <input name="code" required autocapitalize="off" />
        </label>
        <button>Find it</button>
      </Form>
    </>
  );
}
