import { Activity } from "../account/Statement";
import { Tokens } from "../account/Tokens";
import { Gallery } from "../game/Gallery";
import { paths } from "../state/router";
import { me, useHoldings } from "../state/wallet";
import { accountCheck } from "../trust/checks";
import { Claims } from "../ui/Claims";
import { Avatar, Name, NameForm } from "../ui/Name";
import { Proof, SaveProof } from "../ui/Proof";
import { Send } from "../ui/Send";
import { WalletCard } from "../ui/Wallet";
import { copy } from "../ui/files";
import { Card, Stats, useTitle, Waiting } from "../ui/parts";

export function NewcomerPage() {
  useTitle("Your account");
  return (
    <div class="page narrow">
      <h1>Your account</h1>
      <WalletCard />
    </div>
  );
}

export function AccountPage({ account }: { account: string }) {
  const mine = account === me.value;
  const title = mine ? "Your account" : `Account ${account.slice(0, 6)}`;
  const { value: held, error, readAt } = useHoldings(account);
  useTitle(title);

  return (
    <div class="page">
      <div class="intro row spread wrap bottom">
        <div>
          <h1>
            <Avatar account={account} /> {title}
            <Name of={account} />
          </h1>
          <p class="quiet">
            <code>{account}</code>{" "}
            <button class="plain" onClick={() => void copy(account, "Account")}>
              Copy
            </button>{" "}
            · <SaveProof about={`account ${account}`} /> ·{" "}
            <a class="plain" href={paths.keys(account)}>
              Keys
            </a>
          </p>
        </div>
      </div>
      <div class="columns">
        <div class="stack">
          {held ? (
            <div class="marked">
              <Stats
                values={{
                  Tokens: held.unused_tokens,
                  "Used tokens": held.tokens - held.unused_tokens,
                  Credits: held.credits,
                  Games: held.games,
                }}
              />
              <Proof checks={[accountCheck(account, held)]} readAt={readAt} />
            </div>
          ) : (
            <Waiting error={error} />
          )}
          {mine && <Claims />}
          <Tokens account={account} />
          <Card title="Games">
            <Gallery owner={account} empty="No games owned yet." />
          </Card>
        </div>
        <div class="stack">
          {mine && held && (
            <Card title="Name">
              {held.nonce > 0 ? (
                <NameForm account={account} />
              ) : (
                <p class="quiet">Make a move, and you can choose a name.</p>
              )}
            </Card>
          )}
          {mine && <WalletCard />}
          {me.value && <Send recipient={mine ? "" : account} />}
          <Activity account={account} />
        </div>
      </div>
    </div>
  );
}
