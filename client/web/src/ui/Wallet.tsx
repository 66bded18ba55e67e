import { decodeText } from "../patterns/decode";
import { navigate, paths } from "../state/router";
import { notify } from "../state/toasts";
import { exportWallet, importWallet, me, switchWallet, useBalance, wallets } from "../state/wallet";
import { download } from "./files";
import { Player } from "./Name";
import { Card, Failure, FileButton } from "./parts";

const MAX_WALLET_BYTES = 64 * 1024;

function saveWallet(): void {
  const { account, pem } = exportWallet();
  download(`lifeledger-${account.slice(0, 8)}.pem`, pem);
}

async function openWallet(file: File): Promise<void> {
  if (file.size > MAX_WALLET_BYTES) throw new Error("That is not a wallet: the file is far too large.");
  const before = me.value;
  importWallet(decodeText(new Uint8Array(await file.arrayBuffer())));
  notify(
    before && before !== me.value ? "Wallet imported. Your earlier one is kept too." : "Wallet imported.",
  );
  navigate(paths.account(me.value ?? ""));
}

function use(account: string): void {
  switchWallet(account);
  navigate(paths.account(account));
}

/** Whether the wallet holds something, and this browser has its only copy. */
export function useBackupDue(): boolean {
  const { active, backedUp } = wallets.value;
  const { tokens = 0, credits = 0, games = 0 } = useBalance() ?? {};
  return active !== undefined && !backedUp.includes(active) && tokens + credits + games > 0;
}

export function BackupReminder() {
  if (!useBackupDue()) return null;
  return (
    <div class="reminder row spread">
      <span>
        {wallets.value.durable
          ? "Your wallet exists only in this browser, which may delete it. Safari does after seven days away."
          : "This browser cannot store your wallet: it will go when this tab closes."}
      </span>
      <button onClick={saveWallet}>Back it up</button>
    </div>
  );
}

export function WalletCard() {
  const { active, accounts, backedUp, durable } = wallets.value;
  const others = accounts.filter((account) => account !== active);
  return (
    <Card title="Wallet">
      <p class="quiet">
        {active
          ? "Your key stays in this browser. Its file also works with the lifeledger command, and whoever has the file can play as you."
          : "You have no wallet yet. Your first move makes one, or you can import one."}
      </p>
      {active && !backedUp.includes(active) && (
        <Failure>
          Not backed up. It is lost for good if this site’s data is cleared, which Safari does after seven
          days without a visit.
        </Failure>
      )}
      {!durable && <Failure>This browser cannot store it, so it lasts only as long as this tab.</Failure>}
      <div class="row">
        {active && <button onClick={saveWallet}>Export wallet</button>}
        <FileButton onFile={openWallet}>Import wallet</FileButton>
      </div>
      {others.length > 0 && <h3>Also in this browser</h3>}
      {others.map((account) => (
        <div key={account} class="row spread">
          <Player account={account} />
          <button onClick={() => use(account)}>Switch to it</button>
        </div>
      ))}
    </Card>
  );
}
