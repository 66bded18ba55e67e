import { Fragment, type ComponentChildren } from "preact";
import type { Call, EntryRecord, GameEvent } from "../ledger/types";
import { nodeTime } from "../state/connection";
import { dismiss, type Move } from "../state/moves";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { describeGift } from "../state/transfers";
import { ago, count, number } from "../text";
import { rowClaim } from "../trust/claims";
import { useTicks } from "./hooks";
import { IconButton } from "./Icon";
import { GameTitle } from "./Name";
import { Player } from "./parts";
import { Proof } from "./Proof";

/** Runs of like calls, each told in a few words. */
export function Deeds({ calls, events }: { calls: Call[]; events: GameEvent[] }) {
  const kindOf = (call: Call) => [call.call, "game" in call && call.game, "to" in call && call.to].join();
  const runs = new Map<string, [Call, ...Call[]]>();
  for (const call of calls) {
    if (call.call !== "expect" || calls.length === 1)
      runs.set(kindOf(call), [call, ...(runs.get(kindOf(call)) ?? [])]);
  }
  return [...runs].map(([kind, run], i) => (
    <Fragment key={kind}>
      {i > 0 && ", "}
      <Deed run={run} events={events} />
    </Fragment>
  ));
}

function Deed({ run, events }: { run: [Call, ...Call[]]; events: GameEvent[] }) {
  const [call] = run;
  switch (call.call) {
    case "evolve": {
      const last = events.findLast(({ event, game }) => event === "evolved" && game === call.game);
      return (
        <>
          evolved <GameTitle game={call.game} />{" "}
          {last && <a href={paths.generation(last.game, last.generation)}>to {number(last.generation)}</a>}
          {run.length > 1 && <span class="quiet"> ({run.length} steps)</span>}
        </>
      );
    }
    case "give_life":
      return <span class="revived">gave life to {count(run.length, "cell")}</span>;
    case "spawn": {
      const made = events.find(({ event }) => event === "spawned");
      return (
        <>
          spawned{" "}
          {made && run.length === 1 ? (
            <a href={paths.game(made.game)}>
              <GameTitle game={made.game} />
            </a>
          ) : (
            count(run.length, "game")
          )}
        </>
      );
    }
    case "send_token":
      return (
        <>
          sent{" "}
          {run.length === 1 ? (
            <a href={paths.token(call.token)}>token {call.token}</a>
          ) : (
            count(run.length, "token")
          )}{" "}
          to <Player account={call.to} />
        </>
      );
    case "send_credits": {
      const total = run.reduce((sum, each) => sum + ("amount" in each ? each.amount : 0), 0);
      return (
        <>
          sent {count(total, "credit")} to <Player account={call.to} />
        </>
      );
    }
    case "expect":
      return (
        <>
          checked the board of <GameTitle game={call.game} />
        </>
      );
  }
}

function Intent({ calls }: { calls: Call[] }) {
  const call = calls.at(-1);
  if (call && "to" in call) {
    return (
      <>
        send {describeGift(call)} to <Player account={call.to} />
      </>
    );
  }
  if (call?.call === "spawn") return <>spawn a game</>;
  const lives = calls.filter(({ call }) => call === "give_life").length;
  return <>{lives > 0 ? `give life to ${count(lives, "cell")}` : "evolve"}</>;
}

interface RowProps {
  record: EntryRecord;
  /** Whether it can be a row of this list. */
  fits?: boolean;
  children?: ComponentChildren;
}

export function Row({ record, fits, children }: RowProps) {
  const { index, time, transaction, events } = record;
  useTicks(30_000);
  return (
    <li>
      <span>
        <Player account={transaction.sender} /> <Deeds calls={transaction.calls} events={events} />
        {children}
      </span>
      <span class="when">
        <Proof claims={[rowClaim(record, fits)]} />
        <a href={paths.entry(index)} title={`Entry ${index}`}>
          <span class="index">#{index} · </span>
          {ago(nodeTime() - time)}
        </a>
      </span>
    </li>
  );
}

function MoveRow({ move }: { move: Move }) {
  return (
    <li class={move.failure ? "failed" : "pending"}>
      <span>
        <Player account={move.signing?.transaction.sender ?? me.value ?? ""} />{" "}
        {move.failure ? "tried to" : "asked to"} <Intent calls={move.calls} />
        {move.failure && <small>Failed: {move.failure}</small>}
      </span>
      {move.failure ? (
        <IconButton icon="close" label="Dismiss" onClick={() => dismiss(move)} />
      ) : (
        <small>{move.turnAt ? "in line" : move.signing ? "pending" : "waiting"}</small>
      )}
    </li>
  );
}

interface Props {
  /** Newest first. */
  records?: EntryRecord[];
  belongs?: (record: EntryRecord) => boolean;
  moves?: Move[];
}

export function Feed({ records = [], belongs = () => true, moves = [] }: Props) {
  const isInOrder = ({ index }: EntryRecord, i: number) => index < (records[i - 1]?.index ?? Infinity);
  return (
    <ol class="feed">
      {moves.map((move) => (
        <MoveRow key={move.id} move={{ ...move }} />
      ))}
      {records.map((record, i) => (
        <Row key={record.index} record={record} fits={belongs(record) && isInOrder(record, i)} />
      ))}
    </ol>
  );
}
