// An account's keys, as its state record lists them.
import type { AccountKey, KeyRole } from "./types.js";

export const MAX_KEYS = 16;
export const ROLES: KeyRole[] = ["owner", "full", "play"];

/** An account with no record has its first key alone. */
export function keysOfRecord(account: string, fields = [account, "owner", "never"]): AccountKey[] {
  return Array.from({ length: fields.length / 3 }, (_, i) => {
    const [key, role, until] = fields.slice(3 * i) as [string, KeyRole, string];
    return { key, role, until: until === "never" ? null : Number(until) };
  });
}

export const findKey = (keys: AccountKey[], publicKey: string) => keys.find(({ key }) => key === publicKey);

export const isExpired = ({ until }: AccountKey, now: number) => until !== null && until < now;

/** The key, if it can sign now. */
export const liveKey = (keys: AccountKey[], publicKey: string, now: number) =>
  keys.find((each) => each.key === publicKey && !isExpired(each, now));
