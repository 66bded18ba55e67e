import { factsOf } from "./calls";
import type { Balance, Transaction } from "./types";

export const NOTHING_HELD: Balance = { nonce: 0, credits: 0, tokens: 0, unused_tokens: 0, games: 0 };

/** What a transaction adds to an account. It cannot tell the change in unused tokens. */
export function effectOn(account: string, { sender, calls }: Transaction, spawnCost: number) {
  const own = Number(sender === account);
  const effect = { nonce: own, credits: 0, tokens: 0 };
  for (const call of calls) {
    const { gain, recipient } = factsOf(call, spawnCost);
    const share = own - Number(recipient === account);
    effect.credits += share * (gain.credits ?? 0);
    effect.tokens += share * (gain.tokens ?? 0);
  }
  return effect;
}

export const concerns = (account: string, { sender, calls }: Transaction) =>
  sender === account || calls.some((call) => factsOf(call).recipient === account);
