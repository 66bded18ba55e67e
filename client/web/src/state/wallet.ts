// Each key is stored under its own account's name, so no import or race between tabs can overwrite one.

import { computed, signal } from "@preact/signals";
import { api } from "../ledger/api";
import { SigningKey } from "../ledger/keys";
import { NOTHING_HELD } from "../ledger/transaction";
import type { Balance } from "../ledger/types";
import { useRead, type Reading } from "./reads";
import { askToPersist, otherTabWrites, storage } from "./storage";

const ownWrites = signal(0);

export const wallets = computed(() => {
  const revision = ownWrites.value + otherTabWrites.value;
  const active = storage.get("account");
  return {
    revision,
    active,
    accounts: storage.list("wallet:"),
    backedUp: storage.list("backed-up:"),
    durable: active === undefined || storage.isDurable(`wallet:${active}`),
  };
});

/** The player's account, once there is one. */
export const me = computed(() => wallets.value.active);

function remember(name: string, value: string): void {
  storage.set(name, value);
  ownWrites.value++;
}

export const switchWallet = (account: string) => remember("account", account);

function adopt(key: SigningKey): SigningKey {
  storage.set(`wallet:${key.account}`, key.toPem());
  switchWallet(key.account);
  askToPersist();
  return key;
}

/** The active key, made now if this is the first move. */
export function signingKey(): SigningKey {
  const pem = storage.get(`wallet:${storage.get("account") ?? ""}`);
  return pem === undefined ? adopt(new SigningKey()) : SigningKey.fromPem(pem);
}

export function importWallet(pem: string): void {
  remember(`backed-up:${adopt(SigningKey.fromPem(pem)).account}`, "imported");
}

export function exportWallet(): { account: string; pem: string } {
  const key = signingKey();
  remember(`backed-up:${key.account}`, "exported");
  return { account: key.account, pem: key.toPem() };
}

export function useHoldings(account: string | undefined): Reading<Balance> {
  const reading = useRead(account === undefined ? undefined : api.account(account), { followMs: 700 });
  return account === undefined ? { ...reading, value: NOTHING_HELD } : reading;
}

/** What the player holds, once that is known. */
export const useBalance = () => useHoldings(me.value).value;
