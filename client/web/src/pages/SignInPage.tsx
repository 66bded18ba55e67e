import { useState } from "preact/hooks";
import type { SigningKey } from "@sdk/ledger/keys";
import { api } from "../api";
import { AccountSummary } from "../devices/AccountSummary";
import { JoinByLink } from "../devices/JoinByLink";
import { useTask, WordsOrPasskey, Working } from "../devices/OwnerStep";
import { takeOwnKey } from "../devices/grants";
import { historyState, paths } from "../state/router";
import { me } from "../state/wallet";
import { showNewAccount } from "../ui/Wallet";
import { Button, Card, Intro, SpendButton } from "../ui/parts";

export function SignInPage() {
  const [showsLink, setShowsLink] = historyState("link", false);
  return (
    <div class="page narrow">
      <Intro title="Sign in">
        This device gets a key of its own, which you can revoke.{" "}
        {me.value && "The account that it has now stays in this browser too."}
      </Intro>
      {!showsLink && <WithOwnerKey />}
      <Card title="With another device">
        {showsLink && <JoinByLink />}
        <div class="row">
          <button onClick={() => setShowsLink(!showsLink)}>
            {showsLink ? "Sign in another way" : "Show a QR code"}
          </button>
        </div>
      </Card>
    </div>
  );
}

function WithOwnerKey() {
  const [account, setAccount] = useState<string>();
  const [empty, setEmpty] = useState<SigningKey>();
  const [isBusy, run] = useTask();

  async function signIn(owner: SigningKey) {
    const before = me.value;
    setAccount(owner.account);
    await takeOwnKey(owner);
    showNewAccount("This device is signed in.", before);
  }
  /** Words that have lost their account line would open an empty account. */
  async function check(owner: SigningKey) {
    const { credits, tokens, games } = await api.account(owner.account).load();
    if (owner.signer === undefined && credits + tokens + games === 0) setEmpty(owner);
    else await signIn(owner);
  }

  if (empty) {
    return (
      <Card title="That account holds nothing here">
        <AccountSummary account={empty.account} />
        <p>
          If your backup has an account line, go back and type it after the words. If you played on another
          ledger, you start here with nothing.
        </p>
        <div class="row wrap">
          <Button disabled={isBusy} onClick={() => setEmpty(undefined)}>
            Go back
          </Button>
          <SpendButton disabled={isBusy} onClick={() => run(() => signIn(empty))}>
            Sign in anyway
          </SpendButton>
        </div>
        {isBusy && <Working />}
      </Card>
    );
  }
  return (
    <Card title="With your words or a passkey">
      <WordsOrPasskey action="Sign in" onKey={check} />
      <small>
        The words are not stored. If your backup has an account line, type it after them.{" "}
        {account && (
          <>
            If the account has too many keys, or one was stolen, you can{" "}
            <a href={paths.keys(account)}>revoke a key</a> before you sign in.
          </>
        )}
      </small>
    </Card>
  );
}
