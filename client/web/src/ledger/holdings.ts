import type { Balance, Transaction } from "./types";

export const NOTHING_HELD: Balance = { nonce: 0, credits: 0, tokens: 0, unused_tokens: 0, games: 0 };

/** What a transaction adds to an account. Whether a token that was sent had been used, it does not tell. */
export function effectOn(account: string, { sender, calls }: Transaction, spawnCost: number) {
  const own = Number(sender === account);
  const effect = { nonce: own, credits: 0, tokens: 0 };
  for (const call of calls) {
    const flow = "to" in call ? Number(call.to === account) - own : 0;
    if (call.call === "evolve") effect[call.game === "infinite" ? "tokens" : "credits"] += own;
    if (call.call === "spawn") effect.credits -= own * spawnCost;
    if (call.call === "send_token") effect.tokens += flow;
    if (call.call === "send_credits") effect.credits += flow * call.amount;
  }
  return effect;
}

export const concerns = (account: string, { sender, calls }: Transaction) =>
  sender === account || calls.some((call) => "to" in call && call.to === account);
