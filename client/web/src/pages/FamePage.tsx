import { useCallback, useState } from "preact/hooks";
import { Replay } from "../game/Replay";
import { scoreOf } from "../game/score";
import { api } from "../ledger/api";
import { ledger } from "../state/connection";
import { navigate, paths, route } from "../state/router";
import { count, number } from "../text";
import { useLoaded, usePages, useTicks, useTitle } from "../ui/hooks";
import { GameTitle } from "../ui/Name";
import { Paged, Player } from "../ui/parts";

/** Scores change a moment after the log does, so the log's news is no sign to read them again. */
const REFRESH_MS = 10_000;

const GAME_RANKINGS = {
  lifespan: "Longest life",
  period: "Longest period",
  generations: "Most played",
  unsettled: "Unsettled",
};
const PLAYER_RANKINGS = { best: "Best start", steps: "Most steps", lives: "Most lives given" };

const loadRules = () => api.rules({ limit: 200 });

interface Ranking {
  sort: string;
  rule: string;
  revision: number;
}

export function FamePage() {
  const asked = new URLSearchParams(route.value.fragment);
  const [sort, rule] = [asked.get("by") ?? "lifespan", asked.get("rule") ?? "B3/S23"];
  const show = (change: { by?: string; rule?: string }) =>
    navigate(`/fame#${new URLSearchParams({ by: sort, rule, ...change }).toString()}`);
  const revision = useTicks(REFRESH_MS);
  const rules = useLoaded(loadRules, revision).value?.items ?? [];
  const [moving, setMoving] = useState(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  const ofPlayers = sort in PLAYER_RANKINGS;
  const unscored = ledger.value?.unscored ?? 0;
  useTitle("Hall of fame");

  return (
    <div class="page">
      <div class="intro">
        <div>
          <h1>Hall of fame</h1>
          <p class="quiet">
            A start’s lifespan is how long it runs before it falls into its final cycle. Whoever spawned it
            first has the credit: shifted, turned and mirrored copies are left out.
          </p>
        </div>
      </div>
      <div class="row wrap">
        <div class="segments" role="group" aria-label="What to rank">
          <button aria-pressed={!ofPlayers} onClick={() => show({ by: "lifespan" })}>
            Games
          </button>
          <button aria-pressed={ofPlayers} onClick={() => show({ by: "best" })}>
            Players
          </button>
        </div>
        <select
          aria-label="Ranking"
          value={sort}
          onChange={(event) => show({ by: event.currentTarget.value })}
        >
          {Object.entries(ofPlayers ? PLAYER_RANKINGS : GAME_RANKINGS).map(([by, words]) => (
            <option key={by} value={by}>
              {words}
            </option>
          ))}
        </select>
        <select
          aria-label="Rule"
          value={rule}
          onChange={(event) => show({ rule: event.currentTarget.value })}
        >
          {!rules.some((listed) => listed.rule === rule) && <option value={rule}>{rule}</option>}
          {rules.map((listed) => (
            <option key={listed.rule} value={listed.rule}>
              {listed.rule} ({count(listed.games, "game")})
            </option>
          ))}
        </select>
        {!ofPlayers && <button onClick={() => setMoving(!moving)}>{moving ? "Pause" : "Play"}</button>}
      </div>
      {unscored > 0 && <small>The node has yet to score {count(unscored, "game")}.</small>}
      {ofPlayers ? (
        <Players sort={sort} rule={rule} revision={revision} />
      ) : (
        <Games sort={sort} rule={rule} revision={revision} moving={moving} />
      )}
    </div>
  );
}

function Games({ sort, rule, revision, moving }: Ranking & { moving: boolean }) {
  const load = useCallback((cursor?: string) => api.games({ sort, rule, cursor, limit: 12 }), [sort, rule]);
  const pages = usePages(load, revision);
  return (
    <Paged pages={pages} empty={`No game under ${rule} is in this list yet.`}>
      {(games) => (
        <ol class="tiles">
          {games.map((game, i) => (
            <li key={game.game}>
              <a href={paths.game(game.game)}>
                <Replay game={game} moving={moving} />
                <span class="row">
                  {sort !== "unsettled" && <span class="tag rank">{number(pages.skipped + i + 1)}</span>}
                  <strong>
                    <GameTitle game={game.game} />
                  </strong>
                </span>
              </a>
              <small>
                {sort === "generations" ? `${count(game.generation, "generation")} played` : scoreOf(game)}
              </small>
              <small>{game.owner ? <Player account={game.owner} /> : "Came with the ledger"}</small>
            </li>
          ))}
        </ol>
      )}
    </Paged>
  );
}

function Players({ sort, rule, revision }: Ranking) {
  const load = useCallback((cursor?: string) => api.players({ sort, rule, cursor, limit: 25 }), [sort, rule]);
  const pages = usePages(load, revision);
  return (
    <Paged pages={pages} empty="Nobody is in this ranking yet.">
      {(players) => (
        <div class="card">
          <ol class="feed">
            {players.map(({ account, steps, lives, best }, i) => (
              <li key={account} class="wrap">
                <span>
                  <span class="tag rank">{number(pages.skipped + i + 1)}</span> <Player account={account} />
                </span>
                <span>
                  {sort === "steps" && count(steps, "step")}
                  {sort === "lives" && `${count(lives, "life", "lives")} given`}
                  {sort === "best" && best && (
                    <>
                      Lifespan {number(best.lifespan)}, in{" "}
                      <a href={paths.game(best.game)}>
                        <GameTitle game={best.game} />
                      </a>
                    </>
                  )}
                </span>
              </li>
            ))}
          </ol>
        </div>
      )}
    </Paged>
  );
}
