import { api } from "../ledger/api";
import { NOTHING_HELD } from "../ledger/holdings";
import type { Balance } from "../ledger/types";
import { useRead, type Reading } from "./reads";
import { me } from "./wallet";

export function useHoldings(account: string | undefined): Reading<Balance> {
  const reading = useRead(account === undefined ? undefined : api.account(account), { followMs: 700 });
  return account === undefined ? { ...reading, value: NOTHING_HELD } : reading;
}

/** What the player holds, once that is known. */
export const useBalance = () => useHoldings(me.value).value;
