import { api } from "../ledger/api";
import type { Game } from "../ledger/types";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { number } from "../text";
import { GameLink } from "../ui/Name";
import { scoreOf } from "./score";

/** A Creator game's score and rank, as rows of a description list. */
export function Ranking({ game }: { game: Game }) {
  const place = useRead(game.fate ? api.rank(game.game) : undefined, { followMs: 10_000 }).value;
  return (
    <>
      <dt>Fate</dt>
      <dd>{scoreOf(game)}</dd>
      {place && (
        <>
          <dt>Rank</dt>
          <dd>
            {game.copy_of === null ? (
              <a href={paths.fame({ by: place.rank ? "lifespan" : "unsettled", rule: game.rule })}>
                {place.rank
                  ? `${number(place.rank)} of ${number(place.ranked)}`
                  : "Not ranked: it has not settled"}
              </a>
            ) : (
              <>
                None: it is a copy of <GameLink game={game.copy_of} />
              </>
            )}
          </dd>
        </>
      )}
    </>
  );
}
