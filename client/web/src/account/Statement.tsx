// An account's own moves and the transfers to it, newest first.
import { concerns, effectOn, NOTHING_HELD } from "@sdk/ledger/transaction";
import type { Balance, StatementLine, Transaction } from "@sdk/ledger/types";
import { ledger } from "../state/connection";
import { useRead } from "../state/reads";
import { historyState } from "../state/router";
import { count } from "../text";
import { accountCheck, MAX_ENTRIES_READ, rowCheck, UNPROVABLE } from "../trust/checks";
import { incomplete, movesOf, restOfStatement, statementOf } from "../trust/lists";
import { Feed, Row, SignerNote } from "../ui/Feed";
import { Paged, type Shown } from "../ui/Paged";
import { ListProof, Proof, UnprovableNote } from "../ui/Proof";
import { Card, Segments, Waiting } from "../ui/parts";

const PAGE_ROWS = 10;
const FOLLOW_MS = 1000;
const VIEWS = { statement: "Statement", moves: "Moves" };

export function Activity({ account }: { account: string }) {
  const [view, setView] = historyState<keyof typeof VIEWS>("activity", "statement");
  return (
    <Card
      title="Activity"
      aside={<Segments label="Which entries" choices={VIEWS} chosen={view} onChoose={setView} />}
    >
      {view === "moves" ? (
        <Paged pageAt={movesOf(account)} followMs={FOLLOW_MS} empty="No moves yet.">
          {(records) => (
            <Feed records={records} belongs={({ transaction }) => transaction.sender === account} />
          )}
        </Paged>
      ) : (
        <Paged
          pageAt={statementOf(account, PAGE_ROWS)}
          followMs={FOLLOW_MS}
          empty="Nothing has been sealed for this account yet."
        >
          {(lines, shown) => <Statement account={account} lines={lines} {...shown} />}
        </Paged>
      )}
    </Card>
  );
}

const signed = (change: number, unit: string) =>
  change !== 0 && `${change > 0 ? "+" : "−"}${count(Math.abs(change), unit)}`;

type Props = { account: string; lines: StatementLine[] } & Shown;

const isSameBalance = (one: Balance, other: Balance) =>
  (["nonce", "credits", "tokens", "unused_tokens"] as const).every((field) => one[field] === other[field]);

/** The least and the most that a transaction adds to the unused tokens. A transfer does not say if its token is used. */
function unusedChange(account: string, transaction: Transaction): [least: number, most: number] {
  let [least, most] = [0, 0];
  for (const call of transaction.calls) {
    const change = effectOn(account, { ...transaction, calls: [call] }, 0).tokens;
    const spent = Number(call.call === "give_life" && transaction.sender === account);
    least += (call.call === "send_token" ? Math.min(change, 0) : change) - spent;
    most += Math.max(change, 0) - spent;
  }
  return [least, most];
}

/** Whether a row's balance follows from the older row's, or from an empty account if it is the first row. */
function follows(account: string, spawnCost: number, line: StatementLine, older?: StatementLine): boolean {
  const before = older?.balance ?? NOTHING_HELD;
  const { nonce, credits, tokens } = effectOn(account, line.transaction, spawnCost);
  const after = {
    ...line.balance,
    nonce: before.nonce + nonce,
    credits: before.credits + credits,
    tokens: before.tokens + tokens,
  };
  const [least, most] = unusedChange(account, line.transaction);
  const unused = line.balance.unused_tokens - before.unused_tokens;
  return (
    line.index > (older?.index ?? 0) &&
    isSameBalance(after, line.balance) &&
    least <= unused &&
    unused <= most
  );
}

function Statement(props: Props) {
  const { account, lines, skipped, next, readAt } = props;
  const spawnCost = ledger.value?.spawn_cost;
  if (spawnCost === undefined) return <Waiting />;
  return (
    <>
      <ol class="feed">
        {lines.map((line, i) => {
          const isOlderUnknown = next !== null && i === lines.length - 1;
          const { credits } = effectOn(account, line.transaction, spawnCost);
          // Like the header, a statement counts the tokens that can still be spent.
          const [least, most] = unusedChange(account, line.transaction);
          const difference = line.balance.unused_tokens - (lines[i + 1]?.balance.unused_tokens ?? 0);
          const tokens = least === most ? least : isOlderUnknown ? 0 : difference;
          const changes = [signed(tokens, "token"), signed(credits, "credit")].filter(Boolean).join(", ");
          const fits =
            concerns(account, line.transaction) &&
            (isOlderUnknown || follows(account, spawnCost, line, lines[i + 1]));
          return (
            <Row key={line.index} record={line} fits={fits}>
              <small class="balance">
                {changes && <strong>{changes} · </strong>}
                now {count(line.balance.unused_tokens, "token")}, {count(line.balance.credits, "credit")}{" "}
                {skipped + i === 0 && (
                  <Proof checks={[accountCheck(account, line.balance)]} readAt={readAt} />
                )}
              </small>
            </Row>
          );
        })}
      </ol>
      <SignerNote records={lines} />
      <Completeness {...props} spawnCost={spawnCost} />
    </>
  );
}

/**
 * A missing row shows only in the whole statement, whose balances must lead from zero to the sealed balance. So the
 * whole statement is read and proved, if it is short enough, and this page must be a part of it.
 */
function Completeness({ account, lines, next, spawnCost }: Props & { spawnCost: number }) {
  const top = useRead(statementOf(account, PAGE_ROWS)(), { followMs: FOLLOW_MS });
  const { items: [newest] = [], next: restAt = null } = top.value ?? {};
  const isShort = (newest?.balance.nonce ?? 0) <= MAX_ENTRIES_READ;
  const rest = useRead(restAt !== null && isShort ? restOfStatement(account, restAt) : undefined);
  const older = restAt === null ? [] : isShort ? rest.value : null;
  if (!top.value || older === undefined) return <Waiting error={top.error ?? rest.error} />;

  const whole = older ? [...top.value.items, ...older] : [];
  const start = whole.findIndex(({ index }) => index === lines[0]?.index);
  if (!newest || start < 0) return <ListProof checks={[UNPROVABLE]} />;
  const isPart =
    String(whole[start + lines.length]?.index ?? null) === String(next) &&
    lines.every(({ index, balance }, i) => {
      const same = whole[start + i];
      return same?.index === index && isSameBalance(same.balance, balance);
    });
  const rows = whole.map((line, i) => {
    const fits = (i !== start || isPart) && follows(account, spawnCost, line, whole[i + 1]);
    return { ...rowCheck(line, fits), ...(!fits && incomplete("a statement")) };
  });
  // The sealed balance shows how many of the transferred tokens were used, but not which.
  const transfers = whole.filter(({ transaction }) => new Set(unusedChange(account, transaction)).size > 1);
  return (
    <>
      <ListProof checks={[accountCheck(account, newest.balance), ...rows]} readAt={top.readAt} />
      {transfers.length > 1 && <UnprovableNote>Counts of tokens between two transfers</UnprovableNote>}
    </>
  );
}
