// The cards that add a key to the player's account.
import { useState } from "preact/hooks";
import { SigningKey } from "@sdk/ledger/keys";
import type { AccountKey } from "@sdk/ledger/types";
import { nodeTime } from "../state/connection";
import { navigate, paths } from "../state/router";
import { notify } from "../state/toasts";
import { Key } from "../ui/Name";
import { downloadWallet } from "../ui/Wallet";
import { Card, Form, Menu } from "../ui/parts";
import { OwnerStep } from "./OwnerStep";
import { requireRoom } from "./grants";
import { grant } from "./key-changes";
import { canUsePasskeys, createPasskey } from "./passkeys";

const DAY_MS = 24 * 60 * 60_000;

interface Props {
  account: string;
  keys: AccountKey[];
}

function review(pasted: string): void {
  const [, key] = /(?:^|key=)([0-9a-f]{64})$/.exec(pasted.replace(/\s/g, "").toLowerCase()) ?? [];
  if (!key) throw new Error("That is not a device’s link or key, or it is cut short.");
  navigate(paths.approve(key));
}

export function AddDevice() {
  return (
    <Card title="Add a device">
      <p class="quiet">
        On the new device, open <code>{location.origin + paths.signIn}</code> and use your words or a passkey.
        Or have it show a QR code, and scan that or paste its link here.
      </p>
      <Form class="row bottom" onSubmit={(field) => review(field("link"))}>
        <label class="grow">
          The new device’s link
          <input name="link" required autocapitalize="off" />
        </label>
        <button>Review it</button>
      </Form>
    </Card>
  );
}

export function AddPasskey({ account, keys }: Props) {
  const [isOpen, setIsOpen] = useState(false);
  async function add(owner: SigningKey) {
    requireRoom(keys);
    await grant(owner, { key: await createPasskey(account), role: "owner" });
    notify("The passkey is now an owner of your account.");
    setIsOpen(false);
  }
  return (
    <Card title="Passkeys">
      <p class="quiet">
        A passkey signs in and approves changes in place of your words. It works only at this address, so keep
        the words too.{" "}
        {!canUsePasskeys() && "None works here: passkeys need HTTPS and a host name, or localhost."}
        {isOpen && "Once you approve, your device asks twice: to make the passkey, and to try it."}
      </p>
      {isOpen && <OwnerStep account={account} keys={keys} action="Approve" onKey={add} />}
      {canUsePasskeys() && (
        <div class="row">
          <button onClick={() => setIsOpen(!isOpen)}>{isOpen ? "Cancel" : "Add a passkey"}</button>
        </div>
      )}
    </Card>
  );
}

const LIFETIMES = [
  [1, "For a day"],
  [30, "For 30 days"],
  [365, "For a year"],
  [0, "Until it is revoked"],
] as const;

export function AddBot({ account, keys }: Props) {
  const [bot, setBot] = useState<SigningKey>();
  const [granted, setGranted] = useState<SigningKey>();
  const [days, setDays] = useState<number>(30);
  async function add(owner: SigningKey, key: SigningKey) {
    requireRoom(keys);
    // The file comes first, so that a reload cannot leave a granted key that nobody has.
    downloadWallet(key);
    await grant(owner, {
      key: key.publicKey,
      role: "play",
      until: days ? nodeTime() + days * DAY_MS : undefined,
    });
    setBot(undefined);
    setGranted(key);
  }
  return (
    <Card title="Bots">
      <p class="quiet">
        A play key makes moves and spawns games as you, but cannot send tokens or credits. You get it as a
        wallet file, which the <code>lifeledger</code> command reads.
      </p>
      {granted && (
        <p role="status">
          Key <Key of={granted.publicKey} /> is granted.{" "}
          <button class="plain" onClick={() => downloadWallet(granted)}>
            Save its file again
          </button>
        </p>
      )}
      {bot && (
        <>
          <Menu label="How long the key works" options={[...LIFETIMES]} value={days} onChoose={setDays} />
          <OwnerStep account={account} keys={keys} action="Grant" onKey={(owner) => add(owner, bot)} />
        </>
      )}
      <div class="row">
        <button onClick={() => setBot(bot ? undefined : new SigningKey().playingAs(account))}>
          {bot ? "Cancel" : "Make a key for a bot"}
        </button>
      </div>
    </Card>
  );
}
