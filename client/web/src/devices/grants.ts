// Gives this browser a key of its own. Nothing counts as granted, and no key is given up, until a seal proves it.
import { findKey, MAX_KEYS } from "@sdk/ledger/account-keys";
import { SigningKey } from "@sdk/ledger/keys";
import type { AccountKey } from "@sdk/ledger/types";
import { readWallet, walletText } from "@sdk/ledger/wallet-file";
import { REFUSAL_MESSAGES } from "../messages";
import { storage } from "../state/storage";
import { adopt, forget, isStored, keyOf, noteBackup, wallets } from "../state/wallet";
import { isLocalFork } from "../trust/local-fork";
import { provedKeys } from "../trust/proved-keys";
import { grant } from "./key-changes";

export function requireOwner(keys: AccountKey[], { account, publicKey }: SigningKey): void {
  if (findKey(keys, publicKey)?.role === "owner") return;
  throw new Error(
    `That is not an owner key of account ${account.slice(0, 6)} on this ledger. It belongs to another account or ledger, or it was revoked.`,
  );
}

export function requireRoom(keys: AccountKey[]): void {
  if (keys.length >= MAX_KEYS) throw new Error(REFUSAL_MESSAGES.too_many_keys);
}

/** A key that waits for its grant. It is stored first, so that a second try after an interruption finds it again. */
export function waitingKey(purpose: string): SigningKey {
  const name = `waiting-key:${purpose}`;
  // What the browser would not store before, it may store now.
  if (!storage.get(name) || !storage.isDurable(name))
    storage.set(name, storage.get(name) ?? walletText(new SigningKey()));
  return readWallet(storage.get(name) ?? "");
}

/** Plays with a key whose grant has been proved. */
export function adoptGranted(key: SigningKey, purpose: string): void {
  adopt(key);
  if (isStored(key) && storage.get(`waiting-key:${purpose}`) === walletText(new SigningKey(key.seed)))
    storage.remove(`waiting-key:${purpose}`);
}

const CANNOT_STORE =
  "This browser cannot store a key of its own, so it keeps the owner key. Your words are a backup all the same.";

const heldCopies = ({ publicKey }: SigningKey) =>
  wallets.peek().all.filter((each) => each.publicKey === publicKey);

/**
 * Gives this browser a `full` key of the owner's account, and then removes the owner key if the browser holds it. The
 * player must have shown that they have that key elsewhere. It can be repeated after an interruption at any point.
 */
export async function takeOwnKey(owner: SigningKey): Promise<void> {
  const keys = await provedKeys(owner.account);
  requireOwner(keys, owner);
  // A key that is granted on a local fork could not replace the owner key in the real ledger, or in the next fork.
  if (isLocalFork.peek() && heldCopies(owner).length > 0) return void adopt(owner);
  // One key can own several accounts, and the browser must keep them all.
  for (const { account } of heldCopies(owner).filter(({ account }) => account !== owner.account)) {
    const theirs = await provedKeys(account);
    if (findKey(theirs, owner.publicKey)?.role === "owner")
      await playWithOwnKey(owner.playingAs(account), theirs);
  }
  await playWithOwnKey(owner, keys);
  forget(owner.publicKey);
}

async function playWithOwnKey(owner: SigningKey, keys: AccountKey[]): Promise<void> {
  const { account } = owner;
  const isGranted = ({ publicKey }: { publicKey: string }) =>
    keys.some(({ key, role, until }) => key === publicKey && role === "full" && until === null);
  const holdsOwner = heldCopies(owner).length > 0;
  if (holdsOwner) noteBackup(owner);

  const usable = wallets.peek().all.find((each) => each.account === account && isGranted(each));
  const own = usable ? keyOf(usable) : waitingKey(account).playingAs(account);
  if (!isGranted(own)) {
    if (holdsOwner && !storage.isDurable(`waiting-key:${account}`)) throw new Error(CANNOT_STORE);
    requireRoom(keys);
    requireOwner(await grant(owner, { key: own.publicKey, role: "full" }), owner);
  }
  adoptGranted(own, account);
  if (holdsOwner && !isStored(own)) throw new Error(CANNOT_STORE);
}
