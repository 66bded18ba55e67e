import { provedKeys as keysUnderSeal } from "@sdk/session/proved";
import { api } from "../api";
import { readAgain } from "../state/reads";
import { session } from "../state/session";
import { alarmAndRethrow } from "./alarms";

/** The account's keys, under a seal that meets the player's policy and covers the log as it is now, and `entry`. */
export function provedKeys(account: string, entry?: number) {
  // The list on the screen may be about to be outdated.
  void readAgain(api.keys(account).key);
  return keysUnderSeal(session, account, entry).catch(alarmAndRethrow);
}
