import { useCallback, useEffect, useState } from "preact/hooks";
import { Thumbnail } from "../board/Thumbnail";
import { api } from "../ledger/api";
import { boardOf } from "../ledger/rows";
import type { EntryRecord } from "../ledger/types";
import { dim } from "../state/connection";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { count, number } from "../text";
import { usePages, useTicks } from "../ui/hooks";
import { GameTitle } from "../ui/Name";
import { Paged, Player } from "../ui/parts";
import { useRevision } from "../ui/use-revision";
import { scoreOf } from "./score";

const touchesCreator = ({ events }: EntryRecord) => events.some(({ game }) => game !== "infinite");

/** Creator games, newest first: all of them, or one account's. */
export function Gallery({ owner, empty }: { owner?: string; empty: string }) {
  const load = useCallback((cursor?: string) => api.games({ owner, cursor, limit: 24 }), [owner]);
  const [awaitsFate, setAwaitsFate] = useState(false);
  const pages = usePages(load, useRevision(touchesCreator) + useTicks(awaitsFate ? 3000 : undefined));
  useEffect(() => setAwaitsFate(pages.items?.some(({ fate }) => !fate) ?? false), [pages.items]);
  return (
    <Paged pages={pages} empty={empty}>
      {(games) => (
        <ul class="tiles">
          {games.map((game) => (
            <li key={game.game} class={game.extinct ? "faded" : undefined}>
              <a href={paths.game(game.game)}>
                <Thumbnail
                  board={boardOf(game.rows, dim.value)}
                  label={count(game.population, "live cell")}
                />
                <span class="row spread">
                  <strong>
                    <GameTitle game={game.game} />
                  </strong>
                  {game.owner === me.value && <span class="tag">Yours</span>}
                  {game.copy_of !== null && <span class="tag">Copy</span>}
                  {game.extinct && <span class="tag revived">Extinct</span>}
                </span>
              </a>
              <small>
                Generation {number(game.generation)} · {game.rule}
              </small>
              <small>{scoreOf(game)}</small>
              {game.owner && !owner && (
                <small>
                  <Player account={game.owner} />
                </small>
              )}
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
