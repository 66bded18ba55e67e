import { signal } from "@preact/signals";
import { api } from "../ledger/api";
import type { Account, EntryRecord } from "../ledger/types";
import { listen, retries } from "./connection";
import { throttled } from "./timing";
import { me } from "./wallet";

const NEW_ACCOUNT: Account = { nonce: 0, credits: 0, tokens: 0, unused_tokens: 0, games: 0 };

/** What the player holds. */
export const balance = signal(NEW_ACCOUNT);

export const concerns = ({ transaction }: EntryRecord, account: string | undefined) =>
  transaction.sender === account || transaction.calls.some((call) => "to" in call && call.to === account);

const refresh = throttled(150, async () => {
  const account = me.value;
  if (account === undefined) return;
  try {
    const held = await api.account(account);
    if (account === me.value) balance.value = held;
  } catch {
    setTimeout(refresh, 3000);
  }
});

export function trackBalance(): void {
  listen({ entry: (record) => concerns(record, me.value) && refresh(), gap: refresh });
  retries.subscribe(refresh);
  me.subscribe(() => {
    balance.value = NEW_ACCOUNT;
    refresh();
  });
}
