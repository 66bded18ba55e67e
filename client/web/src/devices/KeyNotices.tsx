// What the player must know about the account's keys, above every page.
import { useEffect, useState } from "preact/hooks";
import { findKey, liveKey } from "@sdk/ledger/account-keys";
import { SigningKey } from "@sdk/ledger/keys";
import { api } from "../api";
import { nodeTime } from "../state/connection";
import { readAgain } from "../state/reads";
import { navigate, paths, route } from "../state/router";
import { storage } from "../state/storage";
import { adopt, useKeys, wallets, type Wallet } from "../state/wallet";
import { dateOf } from "../text";
import { keysCheck } from "../trust/checks";
import { ledgerReplaced, successor, trusted } from "../trust/identity";
import { keysToReview } from "../trust/tabs";
import { Player } from "../ui/Name";
import { Banner } from "../ui/Notices";
import { useProof } from "../ui/Proof";
import { StorageNotice } from "../ui/Wallet";
import { useTicks } from "../ui/parts";
import { KeyList } from "./KeyList";

export function KeyNotices() {
  const { active, all } = wallets.value;
  const ledgerId = ledgerReplaced.value || successor.value ? undefined : trusted.value?.id;
  if (!active || !ledgerId) return <StorageNotice />;
  return (
    <>
      <StorageNotice />
      <DeadKeyNotice key={active.name} wallet={active} ledgerId={ledgerId} />
      {keysToReview.text.value && <ReviewNotice accounts={[...new Set(all.map(({ account }) => account))]} />}
    </>
  );
}

function startAgain(): void {
  adopt(new SigningKey());
  navigate(paths.game("infinite"));
}

/** Appears once a seal proves that this browser's key cannot sign. */
function DeadKeyNotice({
  wallet: { name, account, publicKey },
  ledgerId,
}: {
  wallet: Wallet;
  ledgerId: string;
}) {
  const { value: keys, readAt } = useKeys(account);
  const own = keys && findKey(keys, publicKey);
  useTicks(own?.until ? 5000 : undefined);
  // A list that was read before the browser took this key may be older than its grant.
  const [takenAt] = useState(() => performance.now());
  const isMissing = keys !== undefined && !liveKey(keys, publicKey, nodeTime());
  const isDead = isMissing && readAt >= takenAt;
  useEffect(() => {
    if (isMissing && !isDead) void readAgain(api.keys(account).key);
  }, [isMissing, isDead, account]);
  const status = useProof(isDead ? [keysCheck(account, keys)] : [], readAt);

  // This tells a key that was revoked here from one that was granted only on another ledger.
  const [grantedOn, isGranted] = [`granted:${name}`, own !== undefined && publicKey !== account];
  useEffect(() => {
    if (isGranted) storage.set(grantedOn, ledgerId);
  }, [isGranted, grantedOn, ledgerId]);

  if (!isDead || status !== "proved" || route.value.path === "/sign-in") return null;
  const isRevoked = publicKey === account || storage.get(grantedOn) === ledgerId;
  return (
    <Banner>
      <strong>
        {own?.until
          ? `This browser’s key expired on ${dateOf(own.until)}.`
          : isRevoked
            ? "This browser’s key has been revoked."
            : "This browser’s key is not one of the account’s keys on this ledger."}
      </strong>
      <p>
        {!own && !isRevoked && "It was revoked, or its grant is not in this ledger’s log. "}
        It can make no move. The account keeps all that it holds, and you can sign in to it again with your
        words, a passkey or another device.
      </p>
      <p class="row">
        <a class="button" href={paths.signIn}>
          Sign in again
        </a>
        <button onClick={startAgain}>Start a new account</button>
      </p>
    </Banner>
  );
}

function ReviewNotice({ accounts }: { accounts: string[] }) {
  return (
    <Banner>
      <strong>Check your keys.</strong>
      <p>This log has lost entries that you saw. If one revoked a key, that key works again.</p>
      {accounts.map((account) => (
        <section key={account} class="stack tight">
          <p class="row spread">
            <Player account={account} /> <a href={paths.keys(account)}>Revoke a key</a>
          </p>
          <KeyList account={account} />
        </section>
      ))}
      <p>
        <button onClick={() => keysToReview.set(undefined)}>I have checked them</button>
      </p>
    </Banner>
  );
}
