// How each call is worded on the screen.
import { Fragment, type JSX } from "preact";
import { factsOf } from "@sdk/ledger/calls";
import type { Call, EntryRecord } from "@sdk/ledger/types";
import { paths } from "../state/router";
import { count, dateOf, number } from "../text";
import { GameLink, GameTitle, Key, Player } from "./Name";

/** Calls with the same name, game, recipient and key, which are worded together. */
type Group = [Call, ...Call[]];

type Logged = Pick<EntryRecord, "index" | "events">;

/** For a logged move, it says what a move did: "sent 2 credits". Otherwise, what it is to do: "send 2 credits". */
export function CallText({ calls, logged }: { calls: Call[]; logged?: Logged }) {
  const groups = new Map<string, Group>();
  for (const call of calls) {
    const { game, recipient } = factsOf(call);
    const key = [call.call, game, recipient, "key" in call && JSON.stringify(call)].join();
    if (call.call !== "expect" || calls.length === 1) groups.set(key, [call, ...(groups.get(key) ?? [])]);
  }
  return [...groups].map(([key, group], i) => (
    <Fragment key={key}>
      {i > 0 && ", "}
      {wordsFor(group, logged)}
    </Fragment>
  ));
}

function wordsFor(group: Group, logged?: Logged): JSX.Element | string {
  const [[call], events] = [group, logged?.events];
  switch (call.call) {
    case "evolve": {
      if (!events) return "evolve";
      const last = events.findLast(({ event, game }) => event === "evolved" && game === call.game);
      return (
        <>
          evolved <GameTitle game={call.game} />{" "}
          {last && <a href={paths.generation(last.game, last.generation)}>to {number(last.generation)}</a>}
          {group.length > 1 && <span class="quiet"> ({group.length} steps)</span>}
        </>
      );
    }
    case "give_life": {
      const cells = count(group.length, "cell");
      if (!logged) return `give life to ${cells}`;
      return (
        <a class="revived" href={paths.life(logged.index)}>
          gave life to {cells}
        </a>
      );
    }
    case "spawn": {
      if (!events) return "spawn a game";
      const made = events.find(({ event }) => event === "spawned");
      return (
        <>
          spawned {made && group.length === 1 ? <GameLink game={made.game} /> : count(group.length, "game")}
          {group.length === 1 && made?.claimed !== undefined && (
            <>
              , claimed in <a href={paths.entry(made.claimed)}>entry {number(made.claimed)}</a>
            </>
          )}
        </>
      );
    }
    case "send_token": {
      const token = <a href={paths.token(call.token)}>token {call.token}</a>;
      return (
        <>
          {events ? "sent" : "send"} {group.length === 1 ? token : count(group.length, "token")} to{" "}
          <Player account={call.to} />
        </>
      );
    }
    case "send_credits": {
      const total = group.reduce((sum, each) => sum - (factsOf(each).gain.credits ?? 0), 0);
      return (
        <>
          {events ? "sent" : "send"} {count(total, "credit")} to <Player account={call.to} />
        </>
      );
    }
    case "claim":
      return `${events ? "claimed" : "claim"} ${group.length === 1 ? "a start" : count(group.length, "start")}`;
    case "grant":
      return (
        <>
          {events ? "granted" : "grant"} key <Key of={call.key} /> the role {call.role}
          {call.until !== undefined && ` until ${dateOf(call.until)}`}
        </>
      );
    case "revoke":
      return (
        <>
          {events ? "revoked" : "revoke"} key <Key of={call.key} />
        </>
      );
    case "expect":
      return (
        <>
          {events ? "checked" : "check"} the board of <GameTitle game={call.game} />
        </>
      );
  }
}
