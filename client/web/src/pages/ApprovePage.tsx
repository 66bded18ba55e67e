// Opens from a new device's QR code or link, which names only that device's public key.
import { findKey } from "@sdk/ledger/account-keys";
import { isUsableAccount, type SigningKey } from "@sdk/ledger/keys";
import type { AccountKey } from "@sdk/ledger/types";
import { AccountSummary, Code } from "../devices/AccountSummary";
import { OwnerStep } from "../devices/OwnerStep";
import { requireRoom } from "../devices/grants";
import { grant } from "../devices/key-changes";
import { paths, route } from "../state/router";
import { me, useKeys } from "../state/wallet";
import { isHash } from "../text";
import { keysCheck } from "../trust/checks";
import { provedKeys } from "../trust/proved-keys";
import { Name } from "../ui/Name";
import { Proof } from "../ui/Proof";
import { Card, Failure, useTitle, Waiting } from "../ui/parts";

/** A grant replaces a key's role, so a link must never reach a key that the account has. */
const ALREADY_A_KEY = "That key is one of your account’s keys already, in another role. Nothing was changed.";

export function ApprovePage() {
  const device = new URLSearchParams(route.value.fragment).get("key")?.toLowerCase() ?? "";
  const account = me.value;
  const { value: keys, error, readAt } = useKeys(account);
  useTitle("Add a device");

  function content() {
    if (!isHash(device) || !isUsableAccount(device))
      return <Failure>This link is damaged or cut short. Get it from the new device again.</Failure>;
    if (!account) {
      return (
        <p>
          This browser has no account to add the device to. Open the link on a device that has one, or{" "}
          <a href={paths.signIn}>sign in</a> first.
        </p>
      );
    }
    if (!keys) return <Waiting error={error} />;
    const role = findKey(keys, device)?.role;
    if (!role) return <Request key={account + device} account={account} keys={keys} device={device} />;
    if (role !== "full") return <Failure>{ALREADY_A_KEY}</Failure>;
    return (
      <Card
        title="The device is approved"
        aside={<Proof checks={[keysCheck(account, keys)]} readAt={readAt} />}
      >
        <p>On the new device, join the account that has this code:</p>
        <AccountSummary account={account} />
        <a href={paths.devices}>See all your devices</a>
      </Card>
    );
  }
  return (
    <div class="page narrow">
      <h1>Add a device</h1>
      {content()}
    </div>
  );
}

function Request({ account, keys, device }: { account: string; keys: AccountKey[]; device: string }) {
  async function approve(owner: SigningKey) {
    const proved = await provedKeys(account);
    const role = findKey(proved, device)?.role;
    if (role === "full") return;
    if (role) throw new Error(ALREADY_A_KEY);
    requireRoom(proved);
    await grant(owner, { key: device, role: "full" });
  }
  return (
    <Card title="Does your new device show this code?">
      <Code of={device} />
      <p>
        Approving gives it a <strong>full</strong> key of your account, <code>{account.slice(0, 6)}</code>
        <Name of={account} />. It can then play, give names, and send away your tokens and credits, until you
        revoke it. It cannot add or revoke other keys.
      </p>
      <p class="caution">
        Compare all five groups. If someone else sent you this link, or the codes differ, do not approve.
      </p>
      <OwnerStep account={account} keys={keys} action="Approve" onKey={approve} />
    </Card>
  );
}
