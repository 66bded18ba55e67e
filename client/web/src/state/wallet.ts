// The keys that this browser holds. Each is stored under its own name, so no import or race between tabs can overwrite
// one. The name is the account, and then the key if that is not the account's first.

import { computed, signal } from "@preact/signals";
import { findKey } from "@sdk/ledger/account-keys";
import { SigningKey } from "@sdk/ledger/keys";
import { NOTHING_HELD } from "@sdk/ledger/transaction";
import type { AccountKey, Balance } from "@sdk/ledger/types";
import { readWallet, walletText } from "@sdk/ledger/wallet-file";
import { api } from "../api";
import { useRead, type Reading } from "./reads";
import { askBeforeLeaving, askToPersist, otherTabWrites, storage } from "./storage";

/** A stored key, without its secret. */
export interface Wallet {
  name: string;
  account: string;
  publicKey: string;
}

const nameOf = ({ account, signer }: SigningKey) => (signer ? `${account}:${signer}` : account);

const storedWallets = (): Wallet[] =>
  storage.list("wallet:").map((name) => ({ name, account: name.slice(0, 64), publicKey: name.slice(-64) }));

/** If the chosen key has been removed, another key of its account takes its place. */
function activeWallet(account?: string): Wallet | undefined {
  const chosen = storage.get("account") ?? "";
  const ofAccount = storedWallets().filter((each) => each.account === (account ?? chosen.slice(0, 64)));
  return ofAccount.find(({ name }) => name === chosen) ?? ofAccount[0];
}

const ownWrites = signal(0);

export const wallets = computed(() => {
  const revision = ownWrites.value + otherTabWrites.value;
  const [active, all] = [activeWallet(), storedWallets()];
  const isFirstKey = ({ name }: Wallet) => name === active?.account;
  const lacksBackup = ({ name }: Wallet) => !storage.get(`backed-up:${name}`);
  return {
    revision,
    active,
    all,
    /** Whether this browser has the only copy of the account's first key. */
    isOnlyCopy: all.some((each) => isFirstKey(each) && lacksBackup(each)),
    /** The accounts' first keys that exist only in this tab's memory. */
    lostWithTab: all.filter(
      (each) => each.name === each.account && lacksBackup(each) && !storage.isDurable(`wallet:${each.name}`),
    ),
    durable: active === undefined || storage.isDurable(`wallet:${active.name}`),
  };
});

askBeforeLeaving(() => wallets.peek().lostWithTab.length > 0);

/** The player's account, once there is one. */
export const me = computed(() => wallets.value.active?.account);

function remember(name: string, value: string): void {
  storage.set(name, value);
  ownWrites.value++;
}

export const switchWallet = (name: string) => remember("account", name);

export const noteBackup = (key: SigningKey) => remember(`backed-up:${nameOf(key)}`, "yes");

/** Stores the key, and plays with it from now on. */
export function adopt(key: SigningKey): SigningKey {
  // A second write could fail, and make a stored key look unstored.
  if (!isStored(key)) storage.set(`wallet:${nameOf(key)}`, walletText(key));
  switchWallet(nameOf(key));
  askToPersist();
  return key;
}

/** Whether the key will still be here after the tab has closed. */
export function isStored(key: SigningKey): boolean {
  const name = `wallet:${nameOf(key)}`;
  return storage.isDurable(name) && storage.get(name) === walletText(key);
}

/** Removes the key from every tab, for every account that it plays as. */
export function forget(publicKey: string): void {
  for (const { name } of storedWallets().filter((each) => each.publicKey === publicKey))
    storage.erase(`wallet:${name}`);
  ownWrites.value++;
  if (storedWallets().some((each) => each.publicKey === publicKey))
    throw new Error("This browser’s storage would not remove the owner key, so it is still here. Try again.");
}

export const keyOf = ({ name }: Wallet) => readWallet(storage.get(`wallet:${name}`) ?? "");

/** The key for an account, or else the active key, which is made now if this is the first move. */
export function signingKey(account?: string): SigningKey {
  const wallet = activeWallet(account);
  if (wallet) return keyOf(wallet);
  if (account) throw new Error("This browser no longer has a key of that account.");
  return adopt(new SigningKey());
}

/** The account that `signingKey` plays as. Loading a key takes a multiplication on the curve, which this avoids. */
export const signingAccount = () => (activeWallet() ?? signingKey()).account;

/** An owner key of the account that this browser holds. */
export const heldOwner = (account: string, keys: AccountKey[]) =>
  wallets.value.all.find(
    (each) => each.account === account && findKey(keys, each.publicKey)?.role === "owner",
  );

export function useHoldings(account: string | undefined): Reading<Balance> {
  const reading = useRead(account === undefined ? undefined : api.account(account), { followMs: 700 });
  return account === undefined ? { ...reading, value: NOTHING_HELD } : reading;
}

/** What the player holds, once that is known. */
export const useBalance = () => useHoldings(me.value).value;

export const useKeys = (account: string | undefined) =>
  useRead(account === undefined ? undefined : api.keys(account), { followMs: 2000 });
