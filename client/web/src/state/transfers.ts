// A transfer cannot be undone, so each is checked before it is signed.

import { api } from "../ledger/api";
import type { CallOf } from "../ledger/calls";
import { isUsableAccount } from "../ledger/keys";
import { count } from "../text";
import { stored } from "./storage";

export type Transfer = CallOf<"send_token" | "send_credits">;

export const describeAmount = (call: Transfer) =>
  call.call === "send_token" ? `token ${call.token}` : count(call.amount, "credit");

export const describeTransfer = (call: Transfer) => `${describeAmount(call)} to ${call.to}`;

/** The id of the last press of Send in any tab. Only that press may lead to a transfer, so a retry cancels the first. */
export const latestPress = stored("send");

export interface Warnings {
  /** Each is a reason to ask the sender first. */
  reasons: string[];
  /** Whether what is sent is sure to be lost. */
  lost: boolean;
}

export async function warningsAbout(call: Transfer): Promise<Warnings> {
  if (!isUsableAccount(call.to)) {
    const reason =
      "No wallet can have that account, so what is sent there can never be used. A digit is probably wrong.";
    return { reasons: [reason], lost: true };
  }
  const [{ nonce, credits, tokens }, token] = await Promise.all([
    api.account(call.to).load(),
    call.call === "send_token" ? api.token(call.token).load() : undefined,
  ]);
  const reasons = [
    // An account that has sent away all that it had still has a nonce above 0.
    nonce + credits + tokens === 0 &&
      "This ledger has never seen that account. It is new, or a digit is wrong.",
    token?.used && `Token ${token.token} has been used, so it cannot give life again.`,
  ];
  return { reasons: reasons.filter((reason) => typeof reason === "string"), lost: false };
}
