import { useCallback } from "preact/hooks";
import { Thumbnail } from "../board/Thumbnail";
import { api } from "../ledger/api";
import { boardOf } from "../ledger/rows";
import type { EntryRecord } from "../ledger/types";
import { dim } from "../state/connection";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { count, number } from "../text";
import { usePages } from "../ui/hooks";
import { Paged } from "../ui/parts";
import { useRevision } from "../ui/use-revision";
import { gameName } from "./frame";

const touchesCreator = ({ events }: EntryRecord) => events.some(({ game }) => game !== "infinite");

/** Creator games, newest first: all of them, or one account's. */
export function Gallery({ owner, empty }: { owner?: string; empty: string }) {
  const load = useCallback((cursor?: string) => api.games({ owner, cursor, limit: 24 }), [owner]);
  return (
    <Paged pages={usePages(load, useRevision(touchesCreator))} empty={empty}>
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
                  <strong>{gameName(game.game)}</strong>
                  {game.owner === me.value && <span class="tag">Yours</span>}
                  {game.extinct && <span class="tag revived">Extinct</span>}
                </span>
              </a>
              <small>
                Generation {number(game.generation)} · {game.rule}
              </small>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
