import { useHoldings } from "../state/wallet";
import { codeOf, count } from "../text";
import { accountCheck } from "../trust/checks";
import { Player } from "../ui/Name";
import { Proof } from "../ui/Proof";

/** A key's or an account's code, for comparing with another screen. */
export const Code = ({ of }: { of: string }) => <code class="code">{codeOf(of)}</code>;

/** What a player needs to recognise an account. */
export function AccountSummary({ account }: { account: string }) {
  const { value: held, readAt } = useHoldings(account);
  return (
    <div>
      <Code of={account} />
      <Player account={account} />{" "}
      {held && (
        <small>
          {count(held.unused_tokens, "token")}, {count(held.credits, "credit")}, {count(held.games, "game")}{" "}
          <Proof checks={[accountCheck(account, held)]} readAt={readAt} />
        </small>
      )}
    </div>
  );
}
