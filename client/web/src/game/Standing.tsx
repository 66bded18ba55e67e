import { useCallback, useEffect, useState } from "preact/hooks";
import { api } from "../ledger/api";
import { paths } from "../state/router";
import { number } from "../text";
import { useLoaded, useTicks } from "../ui/hooks";
import { GameTitle } from "../ui/Name";
import { scoreOf } from "./score";

/** A Creator game's place in the contest, as rows of a list of facts. */
export function Standing({ id }: { id: number }) {
  const [scored, setScored] = useState(false);
  const load = useCallback(async () => {
    const game = await api.game(id);
    return { game, place: game.fate && (await api.rank(id)) };
  }, [id]);
  const { value, error } = useLoaded(load, useTicks(scored ? undefined : 2000));
  useEffect(() => setScored(Boolean(value?.game.fate)), [value]);

  const { game, place } = value ?? {};
  return (
    <>
      <dt>Fate</dt>
      <dd>{game ? scoreOf(game) : (error ?? "…")}</dd>
      {game && place && (
        <>
          <dt>Rank</dt>
          <dd>
            {game.copy_of === null ? (
              <a
                href={`/fame#${new URLSearchParams({ by: place.rank ? "lifespan" : "unsettled", rule: game.rule }).toString()}`}
              >
                {place.rank ? `${number(place.rank)} of ${number(place.ranked)}` : "Listed apart"}
              </a>
            ) : (
              <>
                None: it is a copy of{" "}
                <a href={paths.game(game.copy_of)}>
                  <GameTitle game={game.copy_of} />
                </a>
              </>
            )}
          </dd>
        </>
      )}
    </>
  );
}
