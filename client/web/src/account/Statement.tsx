// All that an account has done or been sent, newest first.
import { concerns, effectOn, NOTHING_HELD } from "../ledger/holdings";
import type { Account, StatementLine } from "../ledger/types";
import { ledger } from "../state/connection";
import { placeOf } from "../state/router";
import { count } from "../text";
import { accountClaim } from "../trust/claims";
import { movesOf, statementOf } from "../trust/lists";
import { Feed, Row } from "../ui/Feed";
import { Paged, type Shown } from "../ui/Paged";
import { Card, Segments, Waiting } from "../ui/parts";
import { Proof } from "../ui/Proof";

const VIEWS = { statement: "Statement", moves: "Moves" };

export function Activity({ account }: { account: string }) {
  const [view, setView] = placeOf<keyof typeof VIEWS>("activity", "statement");
  return (
    <Card
      title="Activity"
      aside={<Segments label="Which entries" choices={VIEWS} chosen={view} onChoose={setView} />}
    >
      {view === "moves" ? (
        <Paged pageAt={movesOf(account)} followMs={1000} empty="No moves yet.">
          {(records) => (
            <Feed records={records} belongs={({ transaction }) => transaction.sender === account} />
          )}
        </Paged>
      ) : (
        <Paged
          pageAt={statementOf(account)}
          followMs={1000}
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

/** The newest balance is held against the seal, and each one before must follow from the next. */
function Statement({
  account,
  lines,
  before,
  isLast,
  readAt,
}: { account: string; lines: StatementLine[] } & Shown<StatementLine>) {
  const spawnCost = ledger.value?.spawn_cost;
  if (spawnCost === undefined) return <Waiting />;
  const effectOf = (line: StatementLine) => effectOn(account, line.transaction, spawnCost);
  const leadsTo = (earlier: Account, line: StatementLine) =>
    (["nonce", "credits", "tokens"] as const).every(
      (field) => earlier[field] + effectOf(line)[field] === line.balance[field],
    );
  return (
    <ol class="feed">
      {lines.map((line, i) => {
        const [newer, { credits, tokens }] = [lines[i - 1] ?? before, effectOf(line)];
        const fits =
          concerns(account, line.transaction) &&
          (!newer || (newer.index > line.index && leadsTo(line.balance, newer))) &&
          (!isLast || line !== lines.at(-1) || leadsTo(NOTHING_HELD, line));
        const changes = [signed(tokens, "token"), signed(credits, "credit")].filter(Boolean).join(", ");
        return (
          <Row key={line.index} record={line} fits={fits}>
            <small class="balance">
              {changes && <strong>{changes} · </strong>}
              now {count(line.balance.tokens, "token")}, {count(line.balance.credits, "credit")}{" "}
              {!newer && <Proof claims={[accountClaim(account, line.balance)]} readAt={readAt} />}
            </small>
          </Row>
        );
      })}
    </ol>
  );
}
