import { Fragment } from "preact";
import type { Call, EntryRecord, GameEvent } from "../ledger/types";
import { nodeTime } from "../state/connection";
import { dismiss, type Move } from "../state/moves";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { describeGift } from "../state/transfers";
import { ago, count, number } from "../text";
import { useTicks } from "./hooks";
import { IconButton } from "./Icon";
import { GameTitle } from "./Name";
import { Player } from "./parts";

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
          sent {run.length === 1 ? `token ${call.token}` : count(run.length, "token")} to{" "}
          <Player account={call.to} />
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
  const lives = calls.filter(({ call }) => call === "give_life").length;
  return <>{lives > 0 ? `give life to ${count(lives, "cell")}` : "evolve"}</>;
}

export function Feed({ records, moves = [] }: { records: EntryRecord[]; moves?: Move[] }) {
  useTicks(30_000);
  return (
    <ol class="feed">
      {moves.map((move) => (
        <li key={move.id} class={move.failure ? "failed" : "pending"}>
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
      ))}
      {records.map(({ index, time, transaction, events }) => (
        <li key={index}>
          <span>
            <Player account={transaction.sender} /> <Deeds calls={transaction.calls} events={events} />
          </span>
          <a class="when" href={paths.entry(index)} title={`Entry ${index}`}>
            <span class="index">#{index} · </span>
            {ago(nodeTime() - time)}
          </a>
        </li>
      ))}
    </ol>
  );
}
