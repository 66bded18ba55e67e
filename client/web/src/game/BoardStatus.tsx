// The line under the board, which says whether the game is still changing.
import { useMemo } from "preact/hooks";
import { boardOf } from "@sdk/ledger/rows";
import { api } from "../api";
import { lifespanOf } from "../forecast/future";
import { useForecast, type Forecast } from "../forecast/use-forecast";
import { useRead } from "../state/reads";
import { count, number } from "../text";
import type { LiveGame } from "./use-game";

const stillChanging = (generations: string) => `Still changing, for ${generations}.`;

const about = (left: number) => `${left > 1 ? "about " : ""}${count(left, "more generation")}`;

/** A glider never stops, although the board repeats, so a long cycle is not called settled. */
function settled({ head }: LiveGame, period: number, since: number | undefined): string {
  const state = head.board.population() === 0 ? "Empty" : period > 2 ? "In a loop" : "Settled";
  return since === undefined ? `${state}.` : `${state} since generation ${number(since)}.`;
}

/** The node has worked out a Creator game's fate, which no move can change. */
export function CreatorStatus({ game }: { game: LiveGame }) {
  const [{ fate }, { generation }] = [game.info, game.head];
  if (!fate) return null;
  if (fate.lifespan === null) return <>{generation < fate.max_steps && stillChanging("a very long time")}</>;
  const left = fate.lifespan - generation;
  return <>{left > 0 ? stillChanging(about(left)) : settled(game, fate.period ?? 1, fate.lifespan)}</>;
}

/** When a board that has settled did so. Nothing has changed its course since life was last given. */
function useSettledSince({ info, head }: LiveGame): number | undefined {
  const { lives_given: lives, first_generation: first } = info;
  const revival = useRead(lives > 0 ? api.revival(lives - 1) : undefined).value;
  const generation = lives > 0 ? revival?.generation : first;
  const isPast = generation !== undefined && generation < head.generation;
  const [served] = useRead(isPast ? api.generationsAt("infinite", [generation]) : undefined).value ?? [];
  const forecast = useForecast({
    generation,
    board: useMemo(() => served && boardOf(served.rows), [served]),
  });
  if (head.revived.length > 0) return head.generation;
  if (!forecast?.alone.fate.settled || forecast.generation !== generation) return undefined;
  const since = forecast.generation + forecast.alone.fate.lifespan;
  return since <= head.generation ? since : undefined;
}

function Settled({ game, period }: { game: LiveGame; period: number }) {
  return (
    <>
      {settled(game, period, useSettledSince(game))} <strong>Add a shape!</strong>
    </>
  );
}

export function InfiniteStatus({ game, forecast }: { game: LiveGame; forecast?: Forecast }) {
  if (!forecast) return null;
  const { fate } = forecast.alone;
  const left = lifespanOf(fate);
  if (fate.settled && left === 0) return <Settled game={game} period={fate.period} />;
  return <>{stillChanging(fate.settled ? about(left) : `over ${count(left, "generation")}`)}</>;
}
