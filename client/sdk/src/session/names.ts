import { isRefusal, ownRefusal } from "../ledger/http.js";
import type { SigningKey } from "../ledger/keys.js";
import { problemWithName, signNaming } from "../ledger/naming.js";
import type { Naming } from "../ledger/types.js";
import type { Session } from "./session.js";

/** Names the key's account, or a game of its. An empty name removes the one that it has. */
export async function sendName(
  { api, nodeTime }: Session,
  key: SigningKey,
  naming: Pick<Naming, "ledger" | "game" | "name">,
): Promise<void> {
  const problem = problemWithName(naming.name);
  if (problem) throw ownRefusal("malformed", problem, { status: 400 });
  const send = (time: number) => api.name(signNaming(key, { ...naming, time }));
  await send(nodeTime()).catch((error: unknown) => {
    // The name's last change may have a later time than our clock. The refusal then gives a time that will be
    // accepted.
    const expected = isRefusal(error, "expired") ? error.problem.expected : undefined;
    if (typeof expected !== "number") throw error;
    return send(expected);
  });
}
